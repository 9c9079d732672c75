"""Files to upload."""

from io import BytesIO

from PIL import ExifTags, Image

RED, BLUE = (255, 0, 0), (0, 0, 255)
CAMERA = "Tattletale 3000"


def encoded(image, kind, **options):
    file = BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def png(colour=RED, size=(60, 40)):
    return encoded(Image.new("RGB", size, colour), "PNG")


def animation():
    first, second = (Image.new("RGB", (60, 40), colour) for colour in (RED, BLUE))
    return encoded(first, "GIF", save_all=True, append_images=[second], duration=100, loop=0)


def sideways_photo():
    """As a phone stores it, with where it was taken. Upright, it is 600 by 900, and red above blue."""
    image = Image.new("RGB", (900, 600), BLUE)
    image.paste(RED, (0, 0, 450, 600))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Model] = 6, CAMERA
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (51, 28, 40)}
    xmp = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><exif:GPSLatitude>51,28N</exif:GPSLatitude></x:xmpmeta>'
    return encoded(image, "JPEG", exif=exif, xmp=xmp, comment=CAMERA) + b"GPS after the end"
