//! The pictures in a page. Only those inside the file are read: nothing is fetched.

use mail_parser::decoders::base64::base64_decode;
use scraper::node::Element;

use crate::builder::Builder;
use crate::model::Style;
use crate::pasted::{self, PIXEL};

pub(super) fn write(
    builder: &mut Builder,
    element: &Element,
    style: Style,
    attached: &dyn Fn(&str) -> Option<Vec<u8>>,
) {
    let side = |name| Some(element.attr(name)?.trim_end_matches("px").parse::<f32>().ok()? * PIXEL);
    let (size, source) = (side("width").zip(side("height")), element.attr("src").unwrap_or_default());
    let data =
        source.strip_prefix("data:").and_then(|it| base64_decode(it.split_once(";base64,")?.1.as_bytes()));
    let bytes = data.or_else(|| attached(source.strip_prefix("cid:")?));
    if bytes.is_some() || size.is_some_and(pasted::is_box_sized) {
        pasted::picture(builder, bytes.as_deref(), size, style);
    }
}
