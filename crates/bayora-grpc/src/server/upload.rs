//! `PutCatalog`.

use std::collections::BTreeMap;
use std::io::{self, Read};

use bayora_core::Filter;
use bayora_io::{AnnotationOptions, Folder, Input, Role, load_by_role};
use tonic::{Status, Streaming};

use super::Shared;
use super::call::Call;
use super::store::{UPLOAD, storage_fault};
use crate::convert::{catalog_info, invalid};
use crate::v1::{self, FileRole};

#[derive(Default)]
struct Upload {
    /// Each file's name, which messages and the shared folder use, and its bytes.
    files: BTreeMap<Role, (&'static str, Blocks)>,
    options: AnnotationOptions,
}

/// A file as it arrived. Growing one buffer would touch twice the memory, and take as long as reading the file.
#[derive(Default)]
struct Blocks(Vec<Vec<u8>>);

impl Blocks {
    fn push(&mut self, data: Vec<u8>) {
        const SMALL: usize = 4096;
        match self.0.last_mut() {
            Some(last) if data.len() < SMALL => last.extend(data),
            _ => self.0.push(data),
        }
    }

    fn bytes(&self) -> u64 {
        self.0.iter().map(|block| block.len() as u64).sum()
    }

    fn reader(&self) -> BlockReader<'_> {
        BlockReader { current: &[], later: self.0.iter() }
    }
}

struct BlockReader<'a> {
    current: &'a [u8],
    later: std::slice::Iter<'a, Vec<u8>>,
}

impl Read for BlockReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.is_empty() {
            self.current = self.later.find(|block| !block.is_empty()).map_or(&[], Vec::as_slice);
        }
        self.current.read(buffer)
    }
}

pub(super) async fn put_catalog(
    call: Call,
    mut requests: Streaming<v1::PutCatalogRequest>,
) -> Result<v1::PutCatalogResponse, Status> {
    let (lane, limit) = (call.shared.workers.lane(true)?, call.shared.limits.upload_bytes);
    let (mut upload, mut bytes) = (Upload::default(), 0);
    while let Some(chunk) = call.receive(&mut requests).await? {
        bytes += chunk.data.len() as u64;
        if bytes > limit {
            return Err(invalid("data", format!("more than {} MiB, which is this server's limit", limit >> 20)));
        }
        upload.add(chunk)?;
    }
    let shared = call.shared.clone();
    call.shared.workers.start(&lane, move || upload.store(&shared, &call.control.cancel)).await
}

impl Upload {
    fn add(&mut self, chunk: v1::PutCatalogRequest) -> Result<(), Status> {
        let (role, name) = match chunk.role() {
            FileRole::Ontology => (Role::Ontology, "ontology"),
            FileRole::Annotations => (Role::Annotations, "annotations"),
            FileRole::Gmt => (Role::Annotations, "annotations.gmt"),
            FileRole::Aliases => (Role::Aliases, "aliases"),
            FileRole::TermNames => (Role::TermNames, "term_names"),
            FileRole::Unspecified => return Err(invalid("role", "each chunk must say which file it is of")),
        };
        self.files.entry(role).or_insert((name, Blocks::default())).1.push(chunk.data);
        let AnnotationOptions { taxon, gene_column, term_column } = std::mem::take(&mut self.options);
        self.options = AnnotationOptions {
            taxon: chunk.taxon.or(taxon),
            gene_column: chunk.gene_column.or(gene_column),
            term_column: chunk.term_column.or(term_column),
        };
        Ok(())
    }

    fn store(self, shared: &Shared, cancel: &bayora_core::CancelToken) -> Result<v1::PutCatalogResponse, Status> {
        let open = |role| {
            Ok(self.files.get(&role).map(|(name, blocks)| {
                Input::new(name, blocks.reader()).limited_to(shared.limits.upload_bytes).cancelled_by(cancel)
            }))
        };
        let built =
            load_by_role(UPLOAD, open, &self.options).and_then(|(builder, _)| Ok(builder.build(&Filter::default())?));
        let catalog = built.map_err(|error| invalid("data", error))?;
        if catalog.heap_bytes() > shared.limits.cache_bytes / 2 {
            return Err(invalid("data", "the catalog needs more than half of this server's cache, which is its limit"));
        }
        shared
            .store
            .shared
            .as_ref()
            .map(|folder| self.share(folder, catalog.hash(), shared.limits.shared_folder_bytes))
            .transpose()?;
        shared.store.keep_catalog(catalog.hash().to_owned(), &catalog);
        Ok(v1::PutCatalogResponse { catalog: Some(catalog_info(&catalog)) })
    }

    fn share(&self, folder: &Folder, hash: &str, limit: u64) -> Result<(), Status> {
        if folder.find(hash).is_ok() {
            return Ok(());
        }
        if folder.bytes().map_err(storage_fault)? + self.files.values().map(|(_, blocks)| blocks.bytes()).sum::<u64>()
            > limit
        {
            return Err(Status::resource_exhausted("data: the shared folder is full"));
        }
        let store = || {
            let mut staging = folder.stage(hash)?;
            self.files.iter().try_for_each(|(&role, (name, blocks))| staging.add(role, name, blocks.reader()))?;
            staging.publish(UPLOAD, self.options.clone())
        };
        store().map(drop).map_err(storage_fault)
    }
}
