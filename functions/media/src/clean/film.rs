//! An MP4 is stored as it came, metadata and all. It is a row of boxes, of which the first names its brand.

use super::Unfit;

pub fn has_boxes(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(b"ftyp")
}

/// Other formats have the same boxes.
pub fn check(bytes: &[u8]) -> Result<(), Unfit> {
    let other = |name: &str| Err(Unfit::OtherKind(name.into()));
    match bytes.get(8..12).unwrap_or_default() {
        [b'i', b's', b'o', _] | [b'm', b'p', b'4', _] | b"avc1" | b"dash" | b"M4V " | b"MSNV" | b"XAVC" => {
            Ok(())
        }
        [b'h', b'e', ..] | b"mif1" | b"msf1" => other("HEIC"),
        b"avif" | b"avis" => other("AVIF"),
        b"qt  " => other("QuickTime"),
        _ => other("of no known type"),
    }
}
