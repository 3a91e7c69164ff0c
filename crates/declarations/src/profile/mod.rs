//! Profiles: a form's sections and whatever else is peculiar to it.

mod file;
pub(crate) mod fold;
pub(crate) mod form;
pub(crate) mod form_list;
pub(crate) mod keys;
pub(crate) mod vocabulary;

use std::sync::{Arc, LazyLock, OnceLock};

use affiant_core::date::DateOrder;
use affiant_core::money::Currency;
use affiant_core::{Error, ErrorCode};
use affiant_layout::Patterns;

use self::file::{Mistake, Placement, ProfileFile, WordsFile, Written};
use self::fold::fold;
use self::form::{Form, Question};
use self::keys::{Column, Field};
use self::vocabulary::{Vocabulary, add_all, add_each};
use crate::record::{Holder, InterestType};

const VOCABULARY: [&str; 4] = [
    include_str!("../../vocabulary/answers.toml"),
    include_str!("../../vocabulary/form.toml"),
    include_str!("../../vocabulary/interests.toml"),
    include_str!("../../vocabulary/names.toml"),
];
const BUILT_IN: [&str; 6] = [
    include_str!("../../profiles/standard.toml"),
    include_str!("../../profiles/printed.toml"),
    include_str!("../../profiles/us-oge-278e.toml"),
    include_str!("../../profiles/us-senate-efd.toml"),
    include_str!("../../profiles/us-house-fd.toml"),
    include_str!("../../profiles/au-house.toml"),
];

static BASE: LazyLock<Vocabulary> = LazyLock::new(|| {
    let mut words = Vocabulary::empty();
    let add = |words: &mut Vocabulary, text: &str| {
        let file: WordsFile = toml::from_str(text).expect("the built-in vocabulary is valid");
        words.extend(&file).expect("the built-in vocabulary is valid");
    };
    words.add_names();
    VOCABULARY.iter().for_each(|text| add(&mut words, text));
    words.note_used();
    add(&mut words, include_str!("../../vocabulary/questions.toml"));
    words
});
static PROFILES: LazyLock<Vec<Profile>> = LazyLock::new(|| {
    BUILT_IN.iter().map(|text| Profile::parse(text, true).expect("built-in profiles are valid")).collect()
});

/// A section that a profile knows.
#[derive(Debug)]
pub(crate) struct Section {
    pub(crate) name: String,
    pub(crate) number: Option<String>,
    /// What a language model is told of it.
    pub(crate) about: Option<String>,
    /// The types that belong here; the first is assumed where an item states none.
    pub(crate) types: Vec<InterestType>,
    /// Whether relatives' interests belong here.
    pub(crate) relatives: bool,
    /// The holder of an item that names none.
    pub(crate) holder: Option<Holder>,
    pub(crate) columns: Patterns<Column>,
    /// Whether some editions of the form leave it out, so that its absence gives no row.
    pub(crate) optional: bool,
    /// The form's own text under the heading, folded.
    pub(crate) printed: Vec<String>,
}

impl Section {
    fn of_question(question: &Question) -> Self {
        Section {
            name: question.name.clone(),
            number: question.number.clone(),
            about: None,
            types: question.subject.into_iter().collect(),
            relatives: false,
            holder: question.holder,
            columns: Patterns::default(),
            optional: false,
            printed: Vec::new(),
        }
    }
}

/// A word that points to a section.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Topic {
    pub(crate) section: usize,
    pub(crate) strong: bool,
}

#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) name: String,
    title: String,
    toml: String,
    /// Wordings, in lower case, of which a form's opening has at least one.
    pub(crate) recognise: Vec<String>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) dollar: Option<Currency>,
    pub(crate) placement: Placement,
    /// Whether the sections are the form's own headings.
    pub(crate) own_headings: bool,
    /// The holders that every section asks about in turn.
    pub(crate) per_holder: Vec<Holder>,
    pub(crate) closes_at: Patterns,
    pub(crate) ends_at: Patterns,
    pub(crate) notes_at: Patterns,
    pub(crate) sections: Vec<Section>,
    pub(crate) topics: Patterns<Topic>,
    pub(crate) lines: Vec<(Patterns, Vec<Field>)>,
    /// The form's printed text and questions, where the profile has them.
    pub(crate) form: Option<Form>,
    /// What a user's profile lists in any language, which is therefore not put into English.
    pub(crate) own_wordings: Patterns,
    additions: WordsFile,
    /// Built on first use, since a run uses few of the profiles that it could recognise.
    words: OnceLock<Vocabulary>,
}

impl Rules {
    pub(crate) fn words(&self) -> &Vocabulary {
        if self.additions.is_empty() {
            return &BASE;
        }
        self.words.get_or_init(|| {
            let mut words = BASE.clone();
            words.extend(&self.additions).expect("the additions were checked when the profile was read");
            words
        })
    }

    /// The section for relatives' interests, where items are placed by holder.
    pub(crate) fn family(&self) -> Option<usize> {
        self.sections.iter().position(|section| section.relatives)
    }

    /// Whether items move to the section of their holder and type.
    pub(crate) fn moves_items(&self) -> bool {
        self.placement == Placement::HolderThenType
    }
}

/// How to read one kind of form: its sections, and any words of its own.
#[derive(Debug, Clone)]
pub struct Profile(pub(crate) Arc<Rules>);

fn patterns(written: &Written) -> Result<Patterns, Mistake> {
    let mut patterns = Patterns::default();
    add_all(&mut patterns, written, ())?;
    Ok(patterns)
}

impl Profile {
    /// The profiles that come with affiant.
    pub fn built_in() -> &'static [Profile] {
        &PROFILES
    }

    pub(crate) fn standard() -> &'static Profile {
        &PROFILES[0]
    }

    pub(crate) fn printed() -> &'static Profile {
        &PROFILES[1]
    }

    /// The built-in profile with this name.
    pub fn named(name: &str) -> Result<Profile, Error> {
        PROFILES.iter().find(|profile| profile.name() == name).cloned().ok_or_else(|| {
            let known: Vec<&str> = PROFILES.iter().map(Profile::name).collect();
            let message = format!(
                "there is no profile named `{name}`; use auto, {}, or the path of a .toml file",
                known.join(", ")
            );
            Error::new(ErrorCode::InvalidProfile, message)
        })
    }

    /// Reads a profile. A mistake is reported with its line.
    pub fn from_toml(text: &str) -> Result<Profile, Error> {
        Self::parse(text, false).map_err(|mistake| {
            let line = affiant_core::line_at(text, mistake.offset);
            Error::new(ErrorCode::InvalidProfile, format!("line {line}: {}", mistake.message.trim_end()))
        })
    }

    /// The name that results carry.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The form that it is for, in words.
    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// The profile as it was written.
    pub fn toml(&self) -> &str {
        &self.0.toml
    }

    fn parse(text: &str, is_built_in: bool) -> Result<Profile, Mistake> {
        let file: ProfileFile = toml::from_str(text)?;
        Vocabulary::empty().extend(&file.vocabulary)?;
        let ways = [!file.sections.is_empty(), file.own_headings, !file.form.is_empty()];
        if ways.iter().filter(|&&is_given| is_given).count() != 1 {
            return Err(Mistake::at(
                &file.name,
                "a profile needs one of [[section]] tables, a `form` list and `own_headings = true`"
                    .to_owned(),
            ));
        }
        let mut own_wordings = Patterns::default();
        for wording in file.wordings().filter(|_| !is_built_in) {
            // A mistake is reported below, with its line.
            let _ = own_wordings.add(wording, ());
        }
        let (mut sections, mut topics) = (Vec::<Section>::new(), Patterns::default());
        for (index, written) in file.sections.into_iter().enumerate() {
            if sections.iter().any(|earlier| earlier.name == *written.name.get_ref()) {
                return Err(Mistake::at(
                    &written.name,
                    format!("there is already a section named `{}`", written.name.get_ref()),
                ));
            }
            if written.headings.is_empty() {
                return Err(Mistake::at(
                    &written.name,
                    "a section needs at least one entry in `headings`".to_owned(),
                ));
            }
            add_all(&mut topics, &written.hints, Topic { section: index, strong: false })?;
            add_all(&mut topics, &written.headings, Topic { section: index, strong: true })?;
            let mut columns = Patterns::default();
            add_each(&mut columns, &written.columns, |column| column)?;
            let (name, number) =
                (written.name.into_inner(), written.number.map(|number| number.to_lowercase()));
            sections.push(Section {
                name,
                number,
                about: written.about,
                types: written.types,
                relatives: written.relatives,
                holder: written.holder,
                optional: written.optional,
                printed: written.printed.iter().map(|text| fold(text)).collect(),
                columns,
            });
        }
        let form = (!file.form.is_empty()).then(|| Form::from_file(&file.form, file.export)).transpose();
        let form = form.map_err(|(offset, message)| Mistake { offset, message })?;
        sections.extend(form.iter().flat_map(|form| &form.questions).map(Section::of_question));
        let lines = file.lines.into_iter().map(|lines| Ok((patterns(&lines.after)?, lines.hold)));
        Ok(Profile(Arc::new(Rules {
            name: file.name.into_inner(),
            title: file.title,
            toml: text.to_owned(),
            own_headings: file.own_headings,
            per_holder: file.per_holder,
            closes_at: patterns(&file.closes_at)?,
            recognise: file.recognise.iter().map(|wording| fold(wording)).collect(),
            date_order: file.date_order,
            dollar: file.dollar,
            placement: file.placement,
            ends_at: patterns(&file.ends_at)?,
            notes_at: patterns(&file.notes_at)?,
            sections,
            topics,
            lines: lines.collect::<Result<_, Mistake>>()?,
            form,
            own_wordings,
            additions: file.vocabulary,
            words: OnceLock::new(),
        })))
    }
}
