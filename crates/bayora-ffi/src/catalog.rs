//! Catalogs by name, from files and from buffers.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use bayora_core::{Catalog, Evidence, Filter, Relation};
use bayora_io::{AnnotationOptions, BUILTIN_NAME, CatalogFiles, CatalogSource, Input, load_catalog};

use crate::error::{Result, bayora_error, bayora_status, guard};
use crate::pointers::{
    bayora_strings, bayora_text, borrow, choice, fill, free, into_handle, optional_string, optional_text, output,
    read_sized, slice,
};

/// Genes, terms, and which genes belong to which terms. Terms are numbered from 0 by namespace and then by id, and
/// genes in the order in which they were read.
#[derive(Debug)]
pub struct bayora_catalog(pub(crate) Arc<Catalog>);

/// A file or a buffer, gzipped or not. With every field zero it is not given.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bayora_input {
    /// The file to read; or, with `data`, a name for messages, or NULL.
    pub path: *const c_char,
    /// The bytes, or NULL.
    pub data: *const c_void,
    /// How many there are.
    pub length: usize,
}

impl bayora_input {
    unsafe fn open<'a>(&self, name: &str) -> Result<Option<Input<'a>>> {
        let path = unsafe { optional_text(name, self.path) }?;
        if self.data.is_null() && self.length == 0 {
            return Ok(path.map(Input::open).transpose()?);
        }
        Ok(Some(Input::new(path.unwrap_or(name), unsafe { slice(name, self.data.cast::<u8>(), self.length) }?)))
    }
}

/// Where a catalog comes from. Zero is the default of every field but `size`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct bayora_catalog_options {
    /// `sizeof(bayora_catalog_options)`.
    pub size: usize,
    /// Without annotations: the name of a built-in or pulled catalog, or NULL for "human".
    pub name: *const c_char,
    /// GAF, GMT, or a table of genes and terms.
    pub annotations: bayora_input,
    /// OBO, or a table of parents and children.
    pub ontology: bayora_input,
    /// A table of term ids and names.
    pub term_names: bayora_input,
    /// More names for genes: two columns, or NCBI's gene_info.
    pub aliases: bayora_input,
    /// The annotations' column of genes, by name or by number from 1.
    pub gene_column: *const c_char,
    /// Their column of terms.
    pub term_column: *const c_char,
    /// Use only annotations with these evidence codes.
    pub evidence: bayora_strings,
    /// Leave out annotations with these.
    pub drop_evidence: bayora_strings,
    /// The relations to follow, as a sum of `1 << relation`. 0 means is_a and part_of.
    pub relations: u32,
    /// The NCBI taxon to read from annotations that have several.
    pub taxon: u32,
}

pub(crate) fn relations(mask: u32) -> Result<Vec<Relation>> {
    let bits = (0..u32::BITS).filter(|bit| mask >> bit & 1 == 1);
    if mask == 0 {
        Ok(Filter::default().relations)
    } else {
        bits.map(|bit| choice("relations", Relation::ALL, bit)).collect()
    }
}

impl bayora_catalog_options {
    unsafe fn load(&self) -> Result<Arc<Catalog>> {
        let codes = |name, codes: bayora_strings| -> Result<Vec<Evidence>> {
            unsafe { codes.read(name) }?.into_iter().map(|code| Ok(code.parse()?)).collect()
        };
        let filter = Filter {
            keep_evidence: codes("evidence", self.evidence)?,
            drop_evidence: codes("drop_evidence", self.drop_evidence)?,
            relations: relations(self.relations)?,
        };
        let (name, ontology) = unsafe { (optional_text("name", self.name)?, self.ontology.open("ontology")?) };
        let source = match unsafe { self.annotations.open("annotations") }? {
            None if ontology.is_some() => {
                return Err(bayora_error::invalid("annotations", "an ontology needs annotations"));
            }
            None => CatalogSource::Named(name.unwrap_or(BUILTIN_NAME)),
            Some(_) if name.is_some() => {
                return Err(bayora_error::invalid("name", "give a name or annotations, not both"));
            }
            Some(annotations) => {
                let (gene_column, term_column) = unsafe {
                    (
                        optional_string("gene_column", self.gene_column)?,
                        optional_string("term_column", self.term_column)?,
                    )
                };
                let options =
                    AnnotationOptions { taxon: (self.taxon > 0).then_some(self.taxon), gene_column, term_column };
                CatalogFiles {
                    ontology,
                    term_names: unsafe { self.term_names.open("term_names") }?,
                    annotations,
                    options,
                }
                .into()
            }
        };
        Ok(load_catalog(source, unsafe { self.aliases.open("aliases") }?.into_iter().collect(), &filter)?)
    }
}

/// Loads a catalog, which the caller frees. With `options` NULL it is human GO. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_catalog_load(
    options: *const bayora_catalog_options,
    catalog: *mut *mut bayora_catalog,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let options = if options.is_null() { Default::default() } else { read_sized("options", options)? };
            output("catalog", catalog)?.write(into_handle(bayora_catalog(options.load()?)));
            Ok(())
        })
    }
}

/// Frees a catalog that no other thread is using. Whatever was made from it stays valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_catalog_free(catalog: *mut bayora_catalog) {
    unsafe { free(catalog) }
}

/// What a catalog is.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_catalog_info {
    /// Its name.
    pub name: bayora_text,
    /// The release of its sources.
    pub release: bayora_text,
    /// A hash of its content.
    pub hash: bayora_text,
    /// The number of its terms.
    pub term_count: usize,
    /// The number of its genes.
    pub gene_count: usize,
}

/// Describes a catalog, which owns the strings. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_catalog_describe(
    catalog: *const bayora_catalog,
    info: *mut bayora_catalog_info,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let catalog = &borrow("catalog", catalog)?.0;
            let [name, release, hash] = [catalog.name(), catalog.release(), catalog.hash()].map(Into::into);
            output("info", info)?.write(bayora_catalog_info {
                name,
                release,
                hash,
                term_count: catalog.term_count(),
                gene_count: catalog.gene_count(),
            });
            Ok(())
        })
    }
}

/// A term's id and name, or a gene's id and symbol.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct bayora_label {
    /// The id.
    pub id: bayora_text,
    /// The name or the symbol, which may be empty.
    pub name: bayora_text,
}

pub(crate) fn check_index(name: &str, index: usize, count: usize) -> Result<usize> {
    if index < count { Ok(index) } else { Err(bayora_error::invalid(name, format!("{index} is not below {count}"))) }
}

/// The label of the term with a number. The catalog owns the strings. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_catalog_term(
    catalog: *const bayora_catalog,
    term: usize,
    label: *mut bayora_label,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let catalog = &borrow("catalog", catalog)?.0;
            let term = check_index("term", term, catalog.term_count())?;
            output("label", label)?
                .write(bayora_label { id: catalog.term_id(term).into(), name: catalog.term_name(term).into() });
            Ok(())
        })
    }
}

/// The label of the gene with a number. The catalog owns the strings. Any thread may call it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_catalog_gene(
    catalog: *const bayora_catalog,
    gene: usize,
    label: *mut bayora_label,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let catalog = &borrow("catalog", catalog)?.0;
            let gene = check_index("gene", gene, catalog.gene_count())?;
            output("label", label)?
                .write(bayora_label { id: catalog.gene_id(gene).into(), name: catalog.gene_symbol(gene).into() });
            Ok(())
        })
    }
}

/// What bayora_catalog_find_genes gives for an id that names no gene, or several.
pub const BAYORA_NO_GENE: u32 = 0xFFFF_FFFF;

/// Writes the number of each id's gene into the caller's `indices`, which has room for `ids.count`. It borrows the
/// catalog, on any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bayora_catalog_find_genes(
    catalog: *const bayora_catalog,
    ids: bayora_strings,
    indices: *mut u32,
    error: *mut *mut bayora_error,
) -> bayora_status {
    unsafe {
        guard(error, || {
            let catalog = &borrow("catalog", catalog)?.0;
            let found: Vec<u32> = ids
                .read("ids")?
                .iter()
                .map(|id| catalog.find_gene(id).map_or(BAYORA_NO_GENE, |gene| gene as u32))
                .collect();
            fill("indices", indices, ids.count, &found)
        })
    }
}
