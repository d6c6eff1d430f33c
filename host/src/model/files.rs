//! How reports name files.

use std::path::{self, Component, Path, PathBuf};

/// `path` without `.` and `dir/..`. It leads to the same file: `..` after a link starts from its target.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => {
                if tidy.is_symlink() {
                    tidy = target_of(&tidy).unwrap_or(tidy);
                }
                if tidy.file_name().is_none() || !tidy.pop() {
                    tidy.push(part);
                }
            }
            _ => tidy.push(part),
        }
    }
    tidy
}

/// Where a link leads, as a relative path if the link's is one.
fn target_of(link: &Path) -> Option<PathBuf> {
    let target = link.canonicalize().ok()?;
    if link.is_absolute() { Some(target) } else { pathdiff::diff_paths(target, Path::new(".").canonicalize().ok()?) }
}

/// A path as reports show it.
pub fn display(path: &Path) -> String {
    tidy(path).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

/// `path` as seen from the directory `base`.
pub fn relative(path: &Path, base: &Path) -> String {
    let absolute = |path: &Path| path::absolute(Path::new(".").join(path)).ok().map(|path| tidy(&path));
    if let (Some(path), Some(base)) = (absolute(path), absolute(base))
        && let Some(relative) = pathdiff::diff_paths(path, base)
    {
        return display(&relative);
    }
    display(path)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}

/// Like [`display`], but never empty.
pub fn name(path: &Path) -> String {
    let name = display(path);
    if name.is_empty() { ".".into() } else { name }
}

pub fn directory_of(file: &Path) -> &Path {
    file.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}
