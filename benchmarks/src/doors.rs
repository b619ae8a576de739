//! Every feature through Rust and through gRPC. `doors/` has the same for C and Julia.
//!
//! A feature's time runs from ids to every column but the genes. Samplers run a fixed, short length. An empty name
//! means no ontology, or all namespaces.

use anyhow::Result;
use bayora_core::{
    Filter, Method, Options, SamplingOptions, SimplifyOptions, Study, Universe, UniverseOptions, enrich,
};
use bayora_grpc::v1;
use bayora_io::{CatalogFiles, Input, load_catalog};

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
    time("write", || Ok(bayora_io::Format::Tsv.render(&analyse(&Options::default())?, None)))?;
    time("report", || {
        let mut report = bayora_report::Report::default();
        report.add_table(None, &analyse(&Options::default())?);
        Ok(report.html())
    })
}

pub(crate) fn grpc(address: &str, ontology: &str, annotations: &str, namespace: &str, genes: &str) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (client, genes) = (runtime.block_on(connect(address))?, lines(genes)?);
    let upload = || {
        let mut chunks = Vec::new();
        for (role, path) in [(v1::FileRole::Ontology, ontology), (v1::FileRole::Annotations, annotations)]
            .into_iter()
            .filter(|(_, path)| !path.is_empty())
        {
            chunks.extend(std::fs::read(path)?.chunks(1 << 20).map(|data| v1::PutCatalogRequest {
                role: role.into(),
                data: data.into(),
                ..Default::default()
            }));
        }
        anyhow::Ok(
            runtime
                .block_on(client.clone().put_catalog(tokio_stream::iter(chunks)))?
                .into_inner()
                .catalog
                .unwrap_or_default()
                .hash,
        )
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
    }
    Ok(())
}
