//! The vector kernels. Each has a portable form, which is the oracle for the others.
//!
//! The portable forms are written with `wide`, and so use SSE2 on x86-64 and NEON on ARM.

mod portable;
mod sieve;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "vector loads and run-time dispatch")]
mod x86;

pub use portable::{equal, mask, string_stop};
pub use sieve::{SIEVE_WIDTH, Sieve};

/// How many bytes a mask stands for, one for each bit.
pub const BLOCK: usize = 64;

/// Writes two masks for each block: of the bytes at which [`string_stop`] stops, and of those that
/// are not a space.
pub fn classify(blocks: &[[u8; BLOCK]], stops: &mut [[u8; 8]], not_spaces: &mut [[u8; 8]]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = x86::Avx2::detect() {
        return avx2.classify(blocks, stops, not_spaces);
    }
    portable::classify(blocks, stops, not_spaces);
}

/// The block at the start of `text`, filled up with zeros if the text ends inside it.
#[inline]
pub fn first_block(text: &[u8]) -> [u8; BLOCK] {
    text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; BLOCK];
        padded[..text.len()].copy_from_slice(text);
        padded
    })
}

/// The places of a mask's set bits, lowest first.
#[inline]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}

/// Runs each kernel at every width that this CPU has, against a plain loop. The tests and the fuzz
/// target share it.
///
/// # Panics
/// If any of them differs.
pub fn check_kernels(text: &[u8]) {
    let is_stop = |byte: u8| byte < b' ' || byte == b'"' || byte == b'\\';
    for from in 0..=text.len().min(BLOCK) {
        let plain = text[from..].iter().take_while(|&&byte| !is_stop(byte)).count();
        assert_eq!(string_stop(text, from), from + plain);
    }

    let blocks = text.as_chunks::<BLOCK>().0;
    let masks = |test: &dyn Fn(u8) -> bool| -> Vec<[u8; 8]> {
        let add = |bits: u64, &byte: &u8| bits << 1 | u64::from(test(byte));
        blocks.iter().map(|block| block.iter().rfold(0, add).to_le_bytes()).collect()
    };
    let expected = (masks(&is_stop), masks(&|byte| byte != b' '));
    for kernel in [classify, portable::classify] {
        let mut found = (vec![[0; 8]; blocks.len()], vec![[0; 8]; blocks.len()]);
        kernel(blocks, &mut found.0, &mut found.1);
        assert_eq!(found, expected);
    }
    sieve::check(text);
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_width_agrees_with_a_plain_loop() {
        const RARE: &[u8] = b"\"\\\n\x00\x1f\x20\x21\x7f\x80\xa0\xa2\xdc\xffab";
        let mut state = 0x9e37_79b9_7f4a_7c15_u64;
        for length in (0..600).chain([20_000, 20_001, 20_002]) {
            let filler = b" a\xc3"[length % 3];
            let byte = |_| {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let pick = (state >> 40) as usize % (RARE.len() * (1 + length % 20));
                RARE.get(pick).copied().unwrap_or(filler)
            };
            super::check_kernels(&(0..length).map(byte).collect::<Vec<_>>());
        }
    }
}
