//! An animated GIF keeps its frames as they are packed, and nothing else. Choosing its colours anew would take seconds.

use flockline_engine::uploads::File;
use gif::{DecodeOptions, Encoder};

use super::Unfit;

/// X's limit. It is for those who will play it.
pub const MOST_PIXELS: u64 = 300_000_000;

pub struct Animation {
    pub file: File,
    pub size: (u32, u32),
}

/// `None` if it has only one frame.
pub fn rewrite(bytes: &[u8]) -> Result<Option<Animation>, Unfit> {
    let mut options = DecodeOptions::new();
    options.skip_frame_decoding(true);
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(bytes).map_err(Unfit::damaged)?;
    let (width, height, palette) =
        (decoder.width(), decoder.height(), decoder.global_palette().unwrap_or_default());
    let mut encoder = Encoder::new(Vec::new(), width, height, palette).map_err(Unfit::damaged)?;
    encoder.set_repeat(decoder.repeat()).map_err(Unfit::damaged)?;
    let mut frames = 0;
    while let Some(frame) = decoder.read_next_frame().map_err(Unfit::damaged)? {
        frames += 1;
        if frames * u64::from(width) * u64::from(height) > MOST_PIXELS {
            return Err(Unfit::TooManyFrames);
        }
        encoder.write_lzw_pre_encoded_frame(frame).map_err(Unfit::damaged)?;
    }
    let file = File {
        content_type: "image/gif".into(),
        bytes: encoder.into_inner().map_err(Unfit::damaged)?.into(),
    };
    Ok((frames > 1).then_some(Animation { file, size: (width.into(), height.into()) }))
}
