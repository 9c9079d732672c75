//! Tells what a file is by its bytes, and makes of it what may be served. No I/O.

mod animation;
mod film;
mod picture;

use bytes::Bytes;
use flockline_engine::uploads::{Cleaned, File};
use flockline_model::MediaKind;
use flockline_model::upload::LARGEST_PICTURE;
use image::ImageFormat::{self, Gif, Jpeg, Png, WebP};

#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error("it is {0}, and only JPEG, PNG, WebP, GIF and MP4 are taken")]
    OtherKind(String),
    #[error("a picture may have {} MB", LARGEST_PICTURE >> 20)]
    TooLarge,
    #[error("it has {0} by {1} pixels, and a picture may have {most} million", most = picture::MOST_PIXELS / 1_000_000)]
    TooManyPixels(u32, u32),
    #[error("an animation may have {} million pixels in all its frames", animation::MOST_PIXELS / 1_000_000)]
    TooManyFrames,
    #[error("it is damaged or cut short ({0})")]
    Damaged(String),
}

impl Unfit {
    fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// The error says why the file is refused.
pub fn clean(bytes: Bytes) -> Result<Cleaned, String> {
    let cleaned = match image::guess_format(&bytes) {
        Ok(Jpeg | Png | WebP | Gif) if bytes.len() as u64 > LARGEST_PICTURE => Err(Unfit::TooLarge),
        Ok(format @ (Jpeg | Png | WebP | Gif)) => clean_picture(&bytes, format),
        _ if film::has_boxes(&bytes) => film::check(&bytes).map(|()| Cleaned {
            kind: MediaKind::Video,
            file: File { content_type: "video/mp4".into(), bytes },
            picture: None,
        }),
        Ok(other) => Err(Unfit::OtherKind(format!("{other:?}").to_uppercase())),
        Err(_) if is_markup(&bytes) => Err(Unfit::OtherKind("markup, such as SVG or HTML".into())),
        Err(_) => Err(Unfit::OtherKind("of no known type".into())),
    };
    cleaned.map_err(|unfit| unfit.to_string())
}

fn clean_picture(bytes: &[u8], format: ImageFormat) -> Result<Cleaned, Unfit> {
    let upright = picture::decode(bytes, format)?;
    let mut picture = picture::describe(&upright)?;
    let (kind, file) = match if format == Gif { animation::rewrite(bytes)? } else { None } {
        Some(animation::Animation { file, size }) => {
            (picture.width, picture.height) = size;
            (MediaKind::AnimatedGif, file)
        }
        None => (MediaKind::Photo, picture::encode(&upright, matches!(format, Png | Gif))?),
    };
    Ok(Cleaned { kind, file, picture: Some(picture) })
}

fn is_markup(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start().starts_with(b"<")
}
