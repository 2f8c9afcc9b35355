//! Finding source files, reading them, and noticing when they change.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::machine::Machine;
use crate::stream::Pipe;
use foldhash::HashMap;

use crate::syntax::decode;

/// A source file as it was when it was found.
#[derive(Clone, PartialEq)]
pub struct File {
    /// As the user would write it, for messages.
    pub name: String,
    /// The canonical path, which does not depend on the spelling of the name or on the working
    /// directory.
    pub path: PathBuf,
    stamp: Stamp,
    /// For a survey, what an editor holds. The files that this one loads share it.
    unsaved: Option<Unsaved>,
}

/// Bytes to take in place of files, by canonical path.
#[derive(Clone, PartialEq)]
pub struct Unsaved(Arc<HashMap<PathBuf, Vec<u8>>>);

impl Unsaved {
    pub fn new(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> Self {
        let files = files
            .into_iter()
            .map(|(path, bytes)| (canonical(path.as_ref()), bytes.as_ref().into()));
        Self(Arc::new(files.collect()))
    }
}

/// A pipe, as in `hornlet <(generate)`, has no canonical path, and nor has a file that was never saved.
fn canonical(name: &Path) -> PathBuf {
    fs::canonicalize(name).unwrap_or_else(|_| name.to_owned())
}

/// When the file was last changed, and its length.
type Stamp = (Option<SystemTime>, u64);

impl File {
    /// Looks for `name` with `.pl`, as it is and with `.prolog`: next to the file `beside`, then in the working directory.
    pub fn find(name: &Path, beside: Option<&Self>) -> io::Result<Self> {
        let folders = beside
            .into_iter()
            .flat_map(|file| [Path::new(&file.name), &file.path]);
        let nearby = folders.filter_map(|file| Some(file.parent()?.join(name)));
        let mut failure = io::Error::from(io::ErrorKind::NotFound);
        for plain in nearby.chain([name.to_owned()]) {
            let [short, long] = ["pl", "prolog"].map(|it| plain.with_added_extension(it));
            let mut candidates = [short, plain, long];
            // A bare name is more likely to mean `name.pl` than, say, a program built from it.
            if name.extension().is_some() {
                candidates.swap(0, 1);
            }
            for candidate in candidates {
                match Self::at(&candidate) {
                    Ok(file) => {
                        return Ok(Self {
                            unsaved: beside.and_then(|it| it.unsaved.clone()),
                            ..file
                        });
                    }
                    Err(error) if failure.kind() == io::ErrorKind::NotFound => failure = error,
                    Err(_) => {}
                }
            }
        }
        Err(failure)
    }

    /// The first file of a survey.
    pub fn edited(name: &Path, unsaved: &Unsaved) -> io::Result<Self> {
        let path = canonical(name);
        let file = match unsaved.0.contains_key(&path) {
            true => Self {
                name: name.to_string_lossy().into(),
                path,
                stamp: (None, 0),
                unsaved: None,
            },
            false => Self::find(name, None)?,
        };
        Ok(Self {
            unsaved: Some(unsaved.clone()),
            ..file
        })
    }

    fn at(name: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(name)?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let stamp = (metadata.modified().ok(), metadata.len());
        Ok(Self {
            name: name.to_string_lossy().into(),
            path: canonical(name),
            stamp,
            unsaved: None,
        })
    }

    /// The file as it is now, unless it has gone.
    pub fn again(&self) -> Option<Self> {
        let now = Self::at(&self.path).ok()?;
        Some(Self {
            stamp: now.stamp,
            ..self.clone()
        })
    }

    pub fn has_changed(&self) -> bool {
        self.path.is_file() && self.again().is_some_and(|now| now.stamp != self.stamp)
    }

    /// The text. A file that is larger than the free memory is an error of kind `OutOfMemory`.
    pub fn read(&self, m: &Machine) -> io::Result<String> {
        let decode = |bytes: &[u8]| {
            decode(bytes).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
        };
        match self.unsaved.as_ref().map(|it| it.0.get(&self.path)) {
            Some(Some(bytes)) => return decode(bytes),
            // Reading `/dev/stdin` would take the editor's own messages.
            Some(None) if !self.path.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            _ => {}
        }
        let max_bytes = m.memory_left();
        let (limit, length) = (max_bytes as u64, self.stamp.1);
        let mut bytes = Vec::new();
        if length <= limit {
            bytes.try_reserve_exact(length as usize)?;
            let file: Box<dyn Read> = if Pipe::is_at(&self.path) {
                let mut options = fs::File::options();
                Box::new(Pipe::open(&self.path, options.read(true), &m.meter.alarm)?)
            } else {
                Box::new(fs::File::open(&self.path)?)
            };
            file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
        }
        if length > limit || bytes.len() > max_bytes {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        decode(&bytes)
    }
}
