//! A picture is decoded and encoded anew. Only its pixels come through, wherever else a camera has written.

use std::io::Cursor;

use flockline_engine::uploads::{File, Picture};
use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Unfit;

/// It takes the largest that phones make.
pub const MOST_PIXELS: u64 = 52_000_000;
/// That many pixels of four bytes each. It is turned and shrunk beside itself, so the function needs twice this.
const MOST_BYTES: u64 = 4 * MOST_PIXELS;
const LONGEST_SIDE: u32 = 4096;
const PREVIEW_SIDE: u32 = 680;
const BLURHASH_SIDE: u32 = 32;
const JPEG_QUALITY: u8 = 85;

/// Its size is checked from its header, before any pixel is read.
pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage, Unfit> {
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(Unfit::damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS || decoder.total_bytes() > MOST_BYTES {
        return Err(Unfit::TooManyPixels(width, height));
    }
    if width == 0 || height == 0 {
        return Err(Unfit::damaged("it has no pixels"));
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let whole = DynamicImage::from_decoder(decoder).map_err(Unfit::damaged)?;
    let mut picture = shrunk(&whole, LONGEST_SIDE).unwrap_or(whole);
    picture.apply_orientation(orientation);
    Ok(if picture.has_alpha() { picture.into_rgba8().into() } else { picture.into_rgb8().into() })
}

/// `None` if it is no larger than that.
fn shrunk(picture: &DynamicImage, side: u32) -> Option<DynamicImage> {
    (picture.width().max(picture.height()) > side).then(|| picture.thumbnail(side, side))
}

pub fn describe(picture: &DynamicImage) -> Result<Picture, Unfit> {
    let preview = shrunk(picture, PREVIEW_SIDE);
    let preview = preview.as_ref().unwrap_or(picture);
    let tiny = shrunk(preview, BLURHASH_SIDE).as_ref().unwrap_or(preview).to_rgba8();
    let blurhash = blurhash::encode(4, 3, tiny.width(), tiny.height(), &tiny).map_err(Unfit::damaged)?;
    Ok(Picture {
        width: picture.width(),
        height: picture.height(),
        preview: encode(preview, false)?,
        blurhash,
    })
}

/// As PNG if it must stay exact or has anything to see through, and otherwise as JPEG.
pub fn encode(picture: &DynamicImage, is_exact: bool) -> Result<File, Unfit> {
    let is_see_through = picture.as_rgba8().is_some_and(|it| it.pixels().any(|pixel| pixel[3] < u8::MAX));
    let format = if is_exact || is_see_through { ImageFormat::Png } else { ImageFormat::Jpeg };
    let mut bytes = Cursor::new(Vec::new());
    let written = match format {
        ImageFormat::Jpeg => {
            picture.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))
        }
        _ => picture.write_to(&mut bytes, format),
    };
    written.map_err(Unfit::damaged)?;
    Ok(File { content_type: format.to_mime_type().into(), bytes: bytes.into_inner().into() })
}
