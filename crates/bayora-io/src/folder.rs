//! The user's catalogs on disk: `catalogs/NAME/RELEASE/`, each with its files as they were downloaded and a manifest.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bayora_core::{Catalog, CatalogBuilder, Filter};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{AnnotationOptions, BUILTIN_NAME, CatalogFiles, Error, Input, Result, aliases, builtin};

/// The folder that holds pulled catalogs.
#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

/// What a stored file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The OBO file.
    Ontology,
    /// The GAF.
    Annotations,
    /// NCBI's gene_info.
    Aliases,
    /// A table of term ids and names.
    TermNames,
}

/// One file of a stored catalog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredFile {
    /// What it is for.
    pub role: Role,
    /// Its name in the release's folder.
    pub file: String,
    /// Where it came from.
    pub url: String,
    /// Its SHA-256, in hexadecimal.
    pub sha256: String,
}

/// `manifest.json`, in a release's folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The version of this format: 1.
    pub format: u32,
    /// How the annotations are read.
    pub options: AnnotationOptions,
    /// The files.
    pub files: Vec<StoredFile>,
}

const MANIFEST: &str = "manifest.json";
const FORMAT: u32 = 1;

/// A catalog that can be opened by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CatalogEntry {
    /// The name, such as `mouse`.
    pub name: String,
    /// The release.
    pub release: String,
    /// Its folder. The built-in catalog has none.
    pub path: Option<PathBuf>,
}

impl CatalogEntry {
    /// The name that always means this release.
    pub fn full_name(&self) -> String {
        format!("{}@{}", self.name, self.release)
    }

    /// Loads it under a name, with the default filter.
    pub fn open(&self, name: &str) -> Result<Arc<Catalog>> {
        Ok(self.read(name)?.0.build(&Filter::default())?)
    }

    pub(crate) fn read(&self, name: &str) -> Result<(CatalogBuilder, Option<u32>)> {
        match &self.path {
            Some(folder) => Manifest::read(folder)?.load(folder, name),
            None => Ok((builtin::builder(), Some(builtin::TAXON))),
        }
    }

    /// The manifest, after checking each file against its checksum.
    pub fn verify(&self) -> Result<Option<Manifest>> {
        let Some(folder) = &self.path else { return Ok(None) };
        let manifest = Manifest::read(folder)?;
        for stored in &manifest.files {
            let path = folder.join(&stored.file);
            if File::open(&path).and_then(|file| copy_with_checksum(file, io::sink())).map_err(Error::at(&path))?
                != stored.sha256
            {
                return Err(Error::content(path.display().to_string(), "it has changed since it was pulled"));
            }
        }
        Ok(Some(manifest))
    }
}

impl Manifest {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let refuse = |reason: String| Error::content(path.display().to_string(), reason);
        let manifest: Self = serde_json::from_slice(&fs::read(&path).map_err(Error::at(&path))?)
            .map_err(|error| refuse(error.to_string()))?;
        if manifest.format > FORMAT { Err(refuse("a later version of Bayora wrote it".into())) } else { Ok(manifest) }
    }

    fn load(&self, folder: &Path, name: &str) -> Result<(CatalogBuilder, Option<u32>)> {
        let open = |stored: &StoredFile| {
            let path = folder.join(&stored.file);
            // Notes name the file alone, so that a summary does not depend on where the folder is.
            Ok(Input::new(&stored.file, File::open(&path).map_err(Error::at(&path))?))
        };
        load_by_role(
            name,
            |role| self.files.iter().find(|stored| stored.role == role).map(open).transpose(),
            &self.options,
        )
    }
}

/// Reads the files that `open` has for each role. It returns their content under a name, and the taxon of its genes.
pub fn load_by_role<'a>(
    name: &str,
    open: impl Fn(Role) -> Result<Option<Input<'a>>>,
    options: &AnnotationOptions,
) -> Result<(CatalogBuilder, Option<u32>)> {
    let annotations = open(Role::Annotations)?.ok_or_else(|| Error::content(name, "there are no annotations"))?;
    let files = CatalogFiles {
        ontology: open(Role::Ontology)?,
        term_names: open(Role::TermNames)?,
        annotations,
        options: options.clone(),
    };
    let (mut builder, taxon) = files.read(name)?;
    open(Role::Aliases)?.map(|input| aliases::read(input, taxon, &mut builder)).transpose()?;
    Ok((builder, taxon))
}

impl Folder {
    /// The folder that `BAYORA_DATA` names, or else `bayora` in the system's place for a user's data.
    pub fn of_user() -> Self {
        let chosen = std::env::var_os("BAYORA_DATA").filter(|path| !path.is_empty()).map(PathBuf::from);
        Self::at(&chosen.unwrap_or_else(|| dirs::data_dir().unwrap_or_default().join("bayora")))
    }

    /// The folder at a path.
    pub fn at(path: &Path) -> Self {
        Self(path.join("catalogs"))
    }

    /// Every catalog by name. The first of each name is the one that the name alone means: the latest pulled one.
    pub fn list(&self) -> Result<Vec<CatalogEntry>> {
        let mut entries =
            vec![CatalogEntry { name: BUILTIN_NAME.into(), release: builtin::RELEASE.into(), path: None }];
        for (name, folder) in subfolders(&self.0)? {
            let releases = subfolders(&folder)?.into_iter().filter(|(_, path)| path.join(MANIFEST).exists());
            entries.extend(releases.map(|(release, path)| CatalogEntry {
                name: name.clone(),
                release,
                path: Some(path),
            }));
        }
        entries.sort_by(|a, b| (&a.name, b.path.is_some(), &b.release).cmp(&(&b.name, a.path.is_some(), &a.release)));
        Ok(entries)
    }

    /// The catalog that `NAME` or `NAME@RELEASE` means, in any letter case.
    pub fn find(&self, name: &str) -> Result<CatalogEntry> {
        let entries = self.list()?;
        let is_meant = |entry: &&CatalogEntry| {
            [&entry.name, &entry.full_name()].iter().any(|known| known.eq_ignore_ascii_case(name))
        };
        entries.iter().find(is_meant).cloned().ok_or_else(|| Error::UnknownCatalog {
            name: name[..name.floor_char_boundary(80)].to_owned(),
            known: entries.iter().map(CatalogEntry::full_name).collect::<Vec<_>>().join(", "),
        })
    }

    /// The bytes of all the stored files.
    pub fn bytes(&self) -> Result<u64> {
        let bytes_in = |folder: &PathBuf| {
            let sizes = fs::read_dir(folder)
                .and_then(|files| files.map(|file| Ok(file?.metadata()?.len())).sum::<io::Result<u64>>());
            sizes.map_err(Error::at(folder))
        };
        self.list()?.iter().filter_map(|entry| entry.path.as_ref()).map(bytes_in).sum()
    }

    /// Starts a new release of a catalog. Nothing that users see changes until [`Staging::commit`].
    pub fn stage(&self, name: &str) -> Result<Staging> {
        check_name("name", name)?;
        let folder =
            fs::create_dir_all(&self.0).and_then(|()| tempfile::Builder::new().prefix(".pull").tempdir_in(&self.0));
        let manifest = Manifest { format: FORMAT, options: AnnotationOptions::default(), files: Vec::new() };
        Ok(Staging {
            name: name.to_owned(),
            home: self.0.join(name),
            folder: folder.map_err(Error::at(&self.0))?,
            manifest,
        })
    }
}

/// A release that is being downloaded. Dropping it leaves nothing behind.
#[derive(Debug)]
pub struct Staging {
    name: String,
    home: PathBuf,
    folder: tempfile::TempDir,
    manifest: Manifest,
}

impl Staging {
    /// Stores a file under the last part of its URL.
    pub fn add(&mut self, role: Role, url: &str, content: impl Read) -> Result<()> {
        let file = url.rsplit('/').next().unwrap_or_default().to_owned();
        check_name("file name", &file)?;
        let path = self.folder.path().join(&file);
        let stored = File::create(&path).map_err(Error::at(&path))?;
        let sha256 =
            copy_with_checksum(content, &stored).map_err(|cause| Error::Io { place: url.to_owned(), cause })?;
        stored.sync_all().map_err(Error::at(&path))?;
        self.manifest.files.push(StoredFile { role, file, url: url.to_owned(), sha256 });
        Ok(())
    }

    /// Checks that the files make a catalog, and moves them into place in one step. It returns the entry, and
    /// whether it is new: a release that is there already stays as it is, so that its results can be repeated.
    ///
    /// It reads the rows of `taxon`. Without one it reads all rows, or those of `usual_taxon` if they have several:
    /// databases move between a species and its reference strain.
    pub fn commit(mut self, taxon: Option<u32>, usual_taxon: Option<u32>) -> Result<(CatalogEntry, bool)> {
        let mut load = |taxon| {
            self.manifest.options.taxon = taxon;
            self.manifest.load(self.folder.path(), &self.name)
        };
        let (builder, _) = match (load(taxon), taxon) {
            (Err(Error::Content { .. }), None) if usual_taxon.is_some() => load(usual_taxon),
            (loaded, _) => loaded,
        }?;
        let (catalog, options) = (builder.build(&Filter::default())?, self.manifest.options.clone());
        self.publish(catalog.release(), options)
    }

    /// The same for files that are known to make a catalog, under a release of the caller's choice.
    pub fn publish(mut self, release: &str, options: AnnotationOptions) -> Result<(CatalogEntry, bool)> {
        check_name("release", release)?;
        self.manifest.options = options;
        let path = self.home.join(release);
        let store = || {
            let manifest = File::create(self.folder.path().join(MANIFEST))?;
            serde_json::to_writer_pretty(&manifest, &self.manifest)?;
            manifest.sync_all()?;
            fs::create_dir_all(&self.home)?;
            fs::set_permissions(self.folder.path(), fs::metadata(&self.home)?.permissions())?;
            // This fails if the release is there, even if another process has only just put it there.
            fs::rename(self.folder.path(), &path)
        };
        let is_new = match store() {
            Err(_) if path.join(MANIFEST).exists() => false,
            stored => stored.map(|()| true).map_err(Error::at(&path))?,
        };
        Ok((CatalogEntry { name: self.name, release: release.to_owned(), path: Some(path) }, is_new))
    }
}

/// Names come from users and from downloads, and must stay inside the folder.
fn check_name(what: &str, name: &str) -> Result<()> {
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'));
    if is_plain {
        Ok(())
    } else {
        Err(Error::content(format!("{what} {name:?}"), "only letters, digits and - _ . can be stored"))
    }
}

/// Those that are not hidden, with their names. A folder that does not exist has none.
fn subfolders(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries: Vec<_> = fs::read_dir(folder).and_then(Iterator::collect).map_err(Error::at(folder))?;
    let named =
        entries.iter().filter_map(|entry: &fs::DirEntry| Some((entry.file_name().into_string().ok()?, entry.path())));
    Ok(named.filter(|(name, path)| !name.starts_with('.') && path.is_dir()).collect())
}

fn copy_with_checksum(mut from: impl Read, mut to: impl Write) -> io::Result<String> {
    let (mut hasher, mut chunk) = (Sha256::new(), Vec::new());
    while from.by_ref().take(1 << 16).read_to_end(&mut chunk)? > 0 {
        hasher.update(&chunk);
        to.write_all(&chunk)?;
        chunk.clear();
    }
    Ok(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
