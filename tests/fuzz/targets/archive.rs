//! Bundle archives. The input is the tar, since mutated gzip would only fail its checksum.

#![no_main]

use std::io::Write;

use poolguard::bundle::Bundle;

libfuzzer_sys::fuzz_target!(|tar: &[u8]| {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    gzip.write_all(tar).unwrap();
    let file = poolguard_fuzz::write("bundle.tar.gz", gzip.finish().unwrap());
    if let Ok(bundle) = Bundle::open(&file.to_string_lossy().into(), &poolguard::Config::default()) {
        assert!(bundle.listing().all(|(path, ..)| path.split('/').all(|part| !matches!(part, "" | ".."))));
    }
});
