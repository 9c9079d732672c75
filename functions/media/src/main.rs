fn main() -> Result<(), flockline_lambda::Error> {
    flockline_lambda::run(flockline_media::handler)
}
