//! How long `affiant pack` takes on a four-document pack, from a cold start, beside `affiant --version`.
//!
//! Run it with `cargo bench -p affiant --bench packs`. A folder after `--` replaces the example pack.

mod timing;

fn main() -> timing::Result<()> {
    let Some(mut given) = timing::arguments() else { return Ok(()) };
    let folder =
        given.pop().unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/packs/motor").to_owned());
    let start = timing::median(21, || timing::affiant(&["--version"]))?;
    let one = timing::median(21, || timing::affiant(&["pack", &folder]))?;
    let many = timing::median(3, || {
        timing::affiant(&[&["pack", "--jobs", "1"], &[folder.as_str(); 50][..]].concat())
    })?;
    println!("one pack: {:.0} ms, which is {:.0} times a bare start", one * 1e3, one / start);
    println!("each of 50 packs on one core: {:.0} ms", many * 1e3 / 50.0);
    Ok(())
}
