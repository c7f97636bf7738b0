//! Writes the vocabularies into the Python package, where both backends read them.

#[path = "../measure/format.rs"]
mod format;

use std::error::Error;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use format::{BLOCK, CODE_POINTS, LONGEST_TOKEN, MAGIC, NO_RANK, PAIRS, Pattern, RANK_BITS, class};
use regex_syntax::hir::{Class, HirKind};
use tiktoken_rs::CoreBPE;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FOLDER: &str = "python/snugjson/_vocab";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src/build/main.rs");
    fs::create_dir_all(FOLDER)?;
    let classes = character_classes()?;
    for (name, pattern, source) in [
        ("cl100k_base", Pattern::Cl100k, tiktoken_rs::cl100k_base()?),
        ("o200k_base", Pattern::O200k, tiktoken_rs::o200k_base()?),
    ] {
        let path = Path::new(FOLDER).join(name).with_extension("bin");
        publish(&path, &serialize(pattern, &classes, &tokens(&source))?)?;
        // A fresh checkout beside a warm target folder lacks the file, which counts as a change.
        println!("cargo::rerun-if-changed={}", path.display());
    }
    Ok(())
}

/// Ordinary tokens by rank. A gap in the ranks separates them from the special tokens.
fn tokens(source: &CoreBPE) -> Vec<Vec<u8>> {
    (0..NO_RANK).map_while(|rank| source.decode_bytes(&[rank]).ok()).collect()
}

/// The class of every code point, from the Unicode tables that tiktoken's patterns match with.
fn character_classes() -> Result<Vec<u8>> {
    let mut classes = vec![class::OTHER; CODE_POINTS];
    for (class, set) in [
        (class::UPPER, r"[\p{Lu}\p{Lt}]"),
        (class::LOWER, r"\p{Ll}"),
        (class::CASELESS, r"[\p{Lm}\p{Lo}]"),
        (class::MARK, r"\p{M}"),
        (class::NUMBER, r"\p{N}"),
        (class::BLANK, r"[\s--\r\n]"),
        (class::NEWLINE, r"[\r\n]"),
    ] {
        let HirKind::Class(Class::Unicode(members)) = regex_syntax::parse(set)?.into_kind() else {
            return Err(format!("{set} is not a set of characters").into());
        };
        for range in members.ranges() {
            classes[range.start() as usize..=range.end() as usize].fill(class);
        }
    }
    Ok(classes)
}

/// The class index, and the distinct blocks that it points to.
fn share_blocks(classes: &[u8]) -> Result<(Vec<u8>, Vec<&[u8]>)> {
    let (mut index, mut blocks) = (Vec::new(), Vec::new());
    for block in classes.chunks(BLOCK) {
        let known = blocks.iter().position(|other| *other == block);
        index.push(u8::try_from(known.unwrap_or(blocks.len()))?);
        if known.is_none() {
            blocks.push(block);
        }
    }
    Ok((index, blocks))
}

fn serialize(pattern: Pattern, classes: &[u8], tokens: &[Vec<u8>]) -> Result<Vec<u8>> {
    let mut offsets = vec![0];
    let mut pairs = vec![NO_RANK; PAIRS];
    let mut buckets = vec![[0; 2]; tokens.len() * 5 / 8];
    for (rank, token) in (0..).zip(tokens) {
        offsets.push(offsets[rank as usize] + token.len() as u32);
        match token[..] {
            [_] => {}
            [first, second] => pairs[usize::from(u16::from_le_bytes([first, second]))] = rank,
            _ if token.len() > LONGEST_TOKEN => return Err("a token is too long".into()),
            _ => insert(&mut buckets, format::fingerprint(token), rank)?,
        }
    }
    let (index, blocks) = share_blocks(classes)?;
    let header = [pattern as usize, tokens.len(), blocks.len(), buckets.len()].map(|n| n as u32);
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok([
        MAGIC.to_vec(),
        words(&header),
        index,
        blocks.concat(),
        words(&offsets),
        words(&pairs),
        buckets.iter().flatten().flat_map(|entry| entry.to_le_bytes()).collect(),
        tokens.concat(),
    ]
    .concat())
}

/// Takes a free place in either bucket, or evicts an entry, which then does the same.
fn insert(buckets: &mut [[u64; 2]], fingerprint: u64, rank: u32) -> Result<()> {
    let homes = format::buckets_of(fingerprint, buckets.len());
    if homes.iter().flat_map(|&home| buckets[home]).any(|entry| entry >> RANK_BITS == fingerprint) {
        return Err("two tokens share a fingerprint".into());
    }
    let mut homeless = fingerprint << RANK_BITS | u64::from(rank);
    for attempt in 0..10_000 {
        let homes = format::buckets_of(homeless >> RANK_BITS, buckets.len());
        let places = [(homes[0], 0), (homes[0], 1), (homes[1], 0), (homes[1], 1)];
        let free = places.into_iter().find(|&(home, side)| buckets[home][side] == 0);
        // An irregular choice of victim keeps the evictions from going round in a circle.
        let (home, side) = free.unwrap_or(places[format::buckets_of(homeless + attempt, 4)[0]]);
        homeless = std::mem::replace(&mut buckets[home][side], homeless);
        if homeless == 0 {
            return Ok(());
        }
    }
    Err("the token table is too full".into())
}

/// Replaces the file in one step, so that a running process never reads half of it.
fn publish(path: &Path, content: &[u8]) -> Result<()> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    let mut file = File::create(&draft)?;
    file.write_all(content)?;
    // Cargo would take a file newer than this run for a change, and build again every time.
    file.set_modified(fs::metadata("Cargo.toml")?.modified()?)?;
    drop(file);
    Ok(fs::rename(draft, path)?)
}
