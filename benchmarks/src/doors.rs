//! Every feature through Rust and through gRPC. `doors/` has the same for C and Julia.
//!
//! A feature's time runs from ids to every column but the genes. Samplers run a fixed, short length. An empty name
//! means no ontology, or all namespaces. `write` is the output that a door cannot avoid, for Fisher's table.

use anyhow::Result;
use bayora_core::{
    Filter, Method, Options, SamplingOptions, SimplifyOptions, Study, Universe, UniverseOptions, enrich,
};
use bayora_grpc::v1;
use bayora_io::{CatalogFiles, Input, load_catalog};
use prost::Message;
use tokio_stream::StreamExt;

use crate::service::{connect, drain};
use crate::{lines, time};

fn features() -> impl Iterator<Item = (&'static str, Options)> {
    let short = |method: Method| {
        let iterations = Some(if method == Method::Select { 2000 } else { 12 });
        Options { sampling: SamplingOptions { iterations, burn_in: iterations, ..Default::default() }, ..method.into() }
    };
    let simplify = Options { simplify: Some(SimplifyOptions::default()), ..Options::default() };
    Method::ALL.iter().map(move |&method| (method.name(), short(method))).chain([("simplify", simplify)])
}

pub(crate) fn rust(ontology: &str, annotations: &str, namespace: &str, genes: &str) -> Result<()> {
    let load = || {
        let files = CatalogFiles::new(
            (!ontology.is_empty()).then(|| Input::open(ontology)).transpose()?,
            Input::open(annotations)?,
        );
        anyhow::Ok(load_catalog(files.into(), Vec::new(), &Filter::default())?)
    };
    time("read", load)?;
    let options = UniverseOptions { namespace: (!namespace.is_empty()).then(|| namespace.into()), background: None };
    let (universe, genes) = (Universe::whole(&load()?, &options)?, lines(genes)?);
    let analyse = |options: &Options| anyhow::Ok(enrich(&Study::new(&universe, &genes)?, options)?);
    for (name, options) in features().filter(|(_, options)| analyse(options).is_ok()) {
        time(name, || {
            analyse(&options).map(|table| {
                table.column_names().filter(|&name| name != "genes").filter_map(|name| table.column(name)).count()
            })
        })?;
    }
    time("query", || Ok(analyse(&Options::default())?.floats("p_adjusted").map(|column| column[0])))?;
    let table = analyse(&Options::default())?;
    time("write", || Ok(bayora_io::Format::Tsv.render(&table, None)))?;
    time("report", || {
        let mut report = bayora_report::Report::default();
        report.add_table(None, &analyse(&Options::default())?);
        Ok(report.html())
    })
}

pub(crate) fn grpc(address: &str, ontology: &str, annotations: &str, namespace: &str, genes: &str) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (client, genes) = (runtime.block_on(connect(address))?, lines(genes)?);
    let mut files = vec![(v1::FileRole::Annotations, std::fs::read(annotations)?)];
    if !ontology.is_empty() {
        files.push((v1::FileRole::Ontology, std::fs::read(ontology)?));
    }
    let files: &'static [_] = files.leak();
    let upload = || {
        let chunks = files.iter().flat_map(|&(role, ref bytes)| {
            let chunk =
                move |data: &[u8]| v1::PutCatalogRequest { role: role.into(), data: data.into(), ..Default::default() };
            bytes.chunks(1 << 20).map(chunk)
        });
        let reply = runtime.block_on(client.clone().put_catalog(tokio_stream::iter(chunks)))?;
        anyhow::Ok(reply.into_inner().catalog.unwrap_or_default().hash)
    };
    time("read", upload)?;
    let (catalog, universe) = (upload()?, Some(v1::Universe { namespace: namespace.into(), ..Default::default() }));
    for (name, Options { method, sampling, simplify, .. }) in features() {
        let sampling = Some(v1::SamplingOptions {
            iterations: sampling.iterations,
            burn_in: sampling.burn_in,
            ..Default::default()
        });
        let options = Some(v1::Options {
            method: method as i32 + 1,
            sampling,
            simplify: simplify.map(|_| Default::default()),
            ..Default::default()
        });
        let request = v1::EnrichRequest {
            catalog: catalog.clone(),
            genes: genes.clone(),
            universe: universe.clone(),
            options,
            filter: None,
        };
        let call =
            || runtime.block_on(async { drain(client.clone().enrich(request.clone()).await?.into_inner()).await });
        if call().is_ok() {
            time(name, call)?;
        }
        if name == "fisher" {
            let replies = runtime.block_on(client.clone().enrich(request))?.into_inner();
            let replies: Vec<_> = runtime.block_on(replies.collect::<Result<_, _>>())?;
            time("write", || replies.iter().try_for_each(copy_through_bytes))?;
        }
    }
    Ok(())
}

/// What any server and client must do for a reply: make its strings, encode it, and decode it.
fn copy_through_bytes(reply: &v1::EnrichResponse) -> Result<()> {
    std::hint::black_box(v1::EnrichResponse::decode(&*reply.clone().encode_to_vec())?);
    Ok(())
}
