//! The parts of a reading that are reviewed one by one.

pub(crate) mod aliases;
pub(crate) mod fold;
pub(crate) mod mark;
pub(crate) mod review;
pub(crate) mod value;

use std::ops::Deref;

use affiant_core::Outcome;
use affiant_declarations::{DeclarationData, RowData};
use affiant_packs::{Pack, Stated};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use self::mark::{Decision, Mark, Reviewed, Verdict};
use self::value::ItemValue;
use crate::digest::sha256;

/// The name of the item that holds a declaration's particulars.
const ABOUT: &str = "about";
/// The fields that follow from others, which a reviewer never sees change.
pub(crate) const DERIVED: [&str; 4] = ["entity_norm", "match_key", "held_via", "amount_basis"];
/// What a reader may change without saying anything different. Stored keys were made without these.
const INCIDENTAL: [&str; 9] = [
    "evidence",
    "doubts",
    "confidence",
    "entity_norm",
    "match_key",
    "section_number",
    "heading",
    "answer",
    "email",
];

/// A row, a pack's field, or a declaration's particulars.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Item {
    /// It stays the same for as long as the reader says the same.
    pub key: String,
    /// The row's section, the field's path, or `about`.
    pub name: String,
    /// As `extract` or `pack` prints it, with corrections.
    #[schema(value_type = Value)]
    pub value: ItemValue,
    /// What each document says, where they disagree.
    #[schema(value_type = Vec<Value>)]
    pub conflict: Vec<Stated>,
    /// Its review.
    pub review: Option<Mark>,
    /// Whether it is left out of the record: a removed row, or a silence that a reviewer's row has filled.
    pub hidden: bool,
    /// What an officer decided about publishing it.
    #[serde(default)]
    pub publication: Option<Decision>,
    /// Its place in the reading, wherever a reviewer has moved it.
    #[serde(skip)]
    #[schema(ignore)]
    pub(crate) place: usize,
}

/// An item that is a row.
#[derive(Clone, Copy)]
pub(crate) struct RowItem<'a> {
    pub(crate) item: &'a Item,
    row: &'a RowData,
}

impl RowItem<'_> {
    pub(crate) fn reviewed(self) -> Reviewed<RowData> {
        self.item.marks(self.row)
    }
}

impl Deref for RowItem<'_> {
    type Target = RowData;

    fn deref(&self) -> &RowData {
        self.row
    }
}

/// The section or field in a key.
pub(crate) fn name_in(key: &str) -> &str {
    key.rsplit_once('@').map_or(key, |it| it.0)
}

/// A short hash of what some JSON says.
pub(crate) fn fingerprint(said: &Value) -> String {
    sha256(said.to_string())[..10].to_owned()
}

impl Item {
    pub(crate) fn new(name: &str, value: ItemValue, conflict: Vec<Stated>) -> Self {
        // Nulls are left out, so that a reader that gains a field does not reopen every review.
        let fields = value.named();
        let mut said: Vec<_> = fields
            .iter()
            .filter(|(field, value)| !value.is_null() && !INCIDENTAL.contains(&field.as_str()))
            .collect();
        said.sort_by_key(|(field, _)| *field);
        let others: Vec<&Value> = conflict.iter().map(|it| &it.value).collect();
        let key = format!("{name}@{}", fingerprint(&json!([said, others])));
        Self {
            key,
            name: name.to_owned(),
            value,
            conflict,
            review: None,
            hidden: false,
            publication: None,
            place: 0,
        }
    }

    /// What reviewers have made of it.
    pub fn verdict(&self) -> Option<Verdict> {
        self.review.as_ref().map(|it| it.status)
    }

    pub(crate) fn row(&self) -> Option<RowItem<'_>> {
        self.value.row().map(|row| RowItem { item: self, row })
    }

    /// What it says, whatever its section and place, and perhaps whatever its holder.
    pub(crate) fn sense(&self, with_holder: bool) -> Value {
        let mut fields = self.value.named();
        let is_holders = |field: &str| !with_holder && ["holder", "held_via"].contains(&field);
        fields.retain(|field, _| {
            !(INCIDENTAL.contains(&field.as_str()) || field == "section" || is_holders(field))
        });
        fields.into()
    }

    /// Whether a reviewer added it.
    pub(crate) fn is_added(&self) -> bool {
        self.key.contains("@added")
    }

    /// Whether a review made it, by adding it or by moving another row away.
    pub(crate) fn is_reviewers(&self) -> bool {
        self.is_added() || self.key.contains("@left")
    }

    /// Whether it declares something, named or not.
    pub(crate) fn is_interest(&self) -> bool {
        matches!(self.value.outcome(), Some(Outcome::Extracted | Outcome::Ambiguous))
    }

    /// Whether a reviewer has a hand in its values.
    pub(crate) fn is_amended(&self) -> bool {
        self.review.as_ref().is_some_and(|it| it.status == Verdict::Added || !it.was.is_empty())
    }

    /// Whether this is a row whose nil or silence covers the holder of `interest`.
    pub(crate) fn covers(&self, interest: &Item) -> bool {
        let Some((own, other)) = self.value.row().zip(interest.value.row()) else { return false };
        let is_for_holder = own.holder.is_none() || own.holder == other.holder;
        self.name == interest.name && !self.is_interest() && interest.is_interest() && is_for_holder
    }

    /// Its row or field, with its review if it has one.
    pub(crate) fn marks<T: Clone>(&self, value: &T) -> Reviewed<T> {
        Reviewed { inner: value.clone(), review: self.review.clone() }
    }

    /// Such as "securities: Tarn Water plc".
    pub(crate) fn label(&self) -> String {
        let entity = self.value.row().and_then(|it| it.entity.as_ref());
        entity.map_or_else(|| self.name.clone(), |entity| format!("{}: {entity}", self.name))
    }
}

/// Equal rows are told apart by their order.
fn numbered(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut seen = std::collections::HashMap::<String, usize>::new();
    let mut number =
        |item: Item| match *seen.entry(item.key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => item,
            count => Item { key: format!("{}.{count}", item.key), ..item },
        };
    items.zip(0..).map(|(item, place)| number(Item { place, ..item })).collect()
}

/// A declaration's particulars and then its rows, as the reader gave them.
pub(crate) fn of_declaration(declaration: &DeclarationData) -> Vec<Item> {
    let about = Item::new(ABOUT, ItemValue::Particulars(declaration.into()), Vec::new());
    let row = |row: &RowData| Item::new(&row.section, ItemValue::Row(row.clone().into()), Vec::new());
    numbered([about].into_iter().chain(declaration.rows.iter().map(row)))
}

/// A pack's fields, as the reader gave them.
pub(crate) fn of_pack(pack: &Pack) -> Vec<Item> {
    numbered(pack.fields.iter().map(|(path, field)| {
        let conflict = pack.conflicts.iter().find(|it| it.field == *path);
        Item::new(path, ItemValue::Field(field.clone()), conflict.map_or(Vec::new(), |it| it.values.clone()))
    }))
}
