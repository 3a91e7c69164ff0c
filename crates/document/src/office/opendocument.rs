//! What OpenDocument texts and spreadsheets share: styles, form controls and pictures.

use affiant_core::Error;
use rustc_hash::FxHashMap;

use super::length::points;
use super::package::{Media, Package};
use super::xml::Element;

/// Styles may inherit in a circle.
const LONGEST_CHAIN: usize = 16;

pub(super) struct OpenDocument<'a> {
    /// Styles and list styles, by name.
    pub(super) styles: FxHashMap<&'a str, &'a Element>,
    controls: FxHashMap<&'a str, &'a Element>,
    /// By path.
    pub(super) media: Media,
}

pub(super) enum Control<'a> {
    /// With its label.
    Tick(bool, &'a str),
    Entry(&'a str),
}

/// The width and height of a frame or a shape, in points.
pub(super) fn size(drawn: &Element) -> Option<(f32, f32)> {
    points(drawn.attribute("width")?).zip(points(drawn.attribute("height")?))
}

impl<'a> OpenDocument<'a> {
    /// `shared` is the root of `styles.xml`.
    pub(super) fn new(
        package: &mut Package,
        content: &'a Element,
        shared: &'a Element,
    ) -> Result<Self, Error> {
        let mut media = Media::default();
        for path in content
            .descendants()
            .filter(|it| matches!(it.name.as_str(), "image" | "object-ole"))
            .filter_map(|it| it.attribute("href"))
        {
            if let Some(index) =
                package.archive.find(path.trim_start_matches("./")).filter(|_| !media.contains_key(path))
            {
                media.insert(path.to_owned(), package.bytes(index)?);
            }
        }
        let lists = ["styles", "automatic-styles"]
            .into_iter()
            .filter_map(|it| shared.child(it))
            .chain(content.child("automatic-styles"));
        let controls = content.descendants().filter(|it| it.name == "forms").flat_map(Element::descendants);
        Ok(Self {
            styles: lists
                .flat_map(|it| &it.children)
                .map(|it| (it.attribute("name").unwrap_or(&it.name), it))
                .collect(),
            controls: controls.filter_map(|it| Some((it.attribute("id")?, it))).collect(),
            media,
        })
    }

    /// A property of the first of some styles that has it, or inherits it.
    pub(super) fn property(&self, styles: &[Option<&str>], name: &str) -> Option<&'a str> {
        styles.iter().flatten().find_map(|&style| {
            let first = self.styles.get(style).copied();
            let chain = std::iter::successors(first, |it| {
                self.styles.get(it.attribute("parent-style-name")?).copied()
            });
            chain.take(LONGEST_CHAIN).flat_map(|style| &style.children).find_map(|list| list.attribute(name))
        })
    }

    pub(super) fn is_raised(&self, styles: &[Option<&str>]) -> bool {
        self.property(styles, "text-position")
            .is_some_and(|it| !it.starts_with(['0', '-']) && !it.starts_with("sub"))
    }

    /// The form control that a drawn element shows.
    pub(super) fn control(&self, drawn: &Element) -> Option<Control<'a>> {
        let own = *self.controls.get(drawn.attribute("control")?)?;
        let is_on = |it: &Element| {
            it.attribute("current-state") == Some("checked")
                || it.attribute("current-selected") == Some("true")
        };
        Some(match own.name.as_str() {
            "checkbox" | "radio" => Control::Tick(is_on(own), own.attribute("label").unwrap_or_default()),
            "fixed-text" => Control::Entry(own.attribute("label")?),
            "listbox" => Control::Entry(
                own.all("option")
                    .find(|it| is_on(it))
                    .and_then(|it| it.attribute("label"))
                    .unwrap_or_default(),
            ),
            _ => Control::Entry(own.attribute("current-value").unwrap_or_default()),
        })
    }
}
