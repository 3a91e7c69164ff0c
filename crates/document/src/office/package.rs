//! The members of a zipped Office file, and the links between them.

use affiant_core::Error;

use super::xml::{self, Element};
use crate::archive::Archive;
use crate::limits::Budget;

/// Pictures and embedded files, by the ids that a document gives them.
pub(super) type Media = rustc_hash::FxHashMap<String, Vec<u8>>;

pub(super) struct Link {
    id: String,
    pub(super) kind: String,
    pub(super) member: String,
}

/// An Office file's members.
pub(super) struct Package<'a, 'bytes> {
    pub(super) archive: &'a mut Archive<'bytes>,
    pub(super) budget: &'a mut Budget,
}

impl Package<'_, '_> {
    pub(super) fn bytes(&mut self, index: usize) -> Result<Vec<u8>, Error> {
        self.archive.read(index, self.budget)
    }

    /// A member's root element, which is empty if there is no such member.
    pub(super) fn xml(&mut self, name: &str) -> Result<Element, Error> {
        self.archive
            .find(name)
            .map_or_else(|| Ok(Element::default()), |index| xml::parse(&self.bytes(index)?))
    }

    /// The relationships of a member: each id with its kind, such as `image`, and the member that it leads to.
    pub(super) fn links(&mut self, member: &str) -> Result<Vec<Link>, Error> {
        let (folder, name) = member.rsplit_once('/').unwrap_or_default();
        let link = |it: &Element| {
            let target = it.attribute("Target")?;
            let mut path: Vec<&str> = folder.split('/').filter(|_| !target.starts_with('/')).collect();
            for step in target.split('/').filter(|it| !matches!(*it, "" | ".")) {
                if step == ".." {
                    path.pop();
                } else {
                    path.push(step);
                }
            }
            let kind = it.attribute("Type")?.rsplit('/').next()?;
            Some(Link { id: it.attribute("Id")?.to_owned(), kind: kind.to_owned(), member: path.join("/") })
        };
        Ok(self.xml(&format!("{folder}/_rels/{name}.rels"))?.all("Relationship").filter_map(link).collect())
    }

    /// The pictures and embedded files that a member refers to.
    pub(super) fn media(&mut self, member: &str) -> Result<Media, Error> {
        let mut media = Media::default();
        for link in self.links(member)? {
            let is_wanted = matches!(link.kind.as_str(), "image" | "package" | "oleObject" | "aFChunk");
            if let Some(index) = self.archive.find(&link.member).filter(|_| is_wanted) {
                media.insert(link.id, self.bytes(index)?);
            }
        }
        Ok(media)
    }

    /// The members whose paths start so, in order of name.
    pub(super) fn under(&self, prefix: &str) -> Vec<String> {
        let mut names: Vec<_> =
            self.archive.names.iter().filter(|it| it.starts_with(prefix)).cloned().collect();
        names.retain(|name| !name.ends_with('/'));
        names.sort();
        names
    }
}
