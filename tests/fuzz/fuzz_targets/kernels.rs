//! Each vector kernel gives what a plain loop gives, at every width that this CPU has.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| snugjson::check_kernels(data));
