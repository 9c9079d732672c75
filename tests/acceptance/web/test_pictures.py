import re
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from deck import follow, post_as, tweet
from local_stack import serve
from pictures import BLUE, CAMERA, RED, animation, png, sideways_photo

STORED = re.compile(r"/uploads/(?!incoming/)")
INCOMING = re.compile("/uploads/incoming/")
RECORD_A_FILM = """async () => {
  const canvas = document.createElement("canvas");
  const painter = setInterval(() => canvas.getContext("2d").fillRect(0, 0, 300 * Math.random(), 150), 50);
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/mp4" });
  recorder.start();
  setTimeout(() => recorder.stop(), 2000);
  const { data } = await new Promise((resolve) => { recorder.ondataavailable = resolve });
  clearInterval(painter);
  return [...new Uint8Array(await data.arrayBuffer())];
}"""
HAND_OVER = """(target, [way, name, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], name, { type: "image/png" }));
  const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
  target.dispatchEvent(way === "paste" ? new ClipboardEvent(way, options) : new DragEvent(way, options));
}"""


def choose(deck, files, within=None, button="Add pictures or a video"):
    """`files` has the bytes of each by its name."""
    with deck.page.expect_file_chooser() as chooser:
        deck.press(button, within or deck.home)
    chooser.value.set_files([{"name": name, "mimeType": "", "buffer": it} for name, it in files.items()])


def upload_as(server, name, file, alt_text="", sensitive=False):
    """Gives the upload's id."""
    server.sign_up(name)
    body = {"media": b64encode(file).decode(), "media_category": "tweet_image"}
    upload = server.call_as(name, "/2/media/upload", body)["data"]["id"]
    metadata = {"alt_text": {"text": alt_text}, "sensitive_media_warning": {"other": sensitive}}
    server.call_as(name, "/2/media/metadata", {"id": upload, "metadata": metadata})
    return upload


def post_pictures(server, name, text, *uploads):
    post_as(server, name, text, media={"media_ids": uploads})
    server.settle()


def served(picture):
    return picture.page.request.get(picture.get_attribute("src")).body()


def colour_at(image, height):
    return image.convert("RGB").getpixel((image.width // 2, int(image.height * height)))


def test_a_sideways_photo_with_gps_tags_reaches_another_account_upright_and_without_them(server, visit):
    photo = sideways_photo()
    assert Image.open(BytesIO(photo)).getexif().get_ifd(ExifTags.IFD.GPSInfo)
    follow(server, "ben", "ada")
    ada, ben = visit(server, "ada"), visit(server, "ben")
    choose(ada, {"holiday.jpg": photo})
    ada.home.get_by_label("Description", exact=True).fill("Red above blue")
    ada.post("from the hill")

    preview = ben.home.get_by_alt_text("Red above blue")
    expect(preview).to_have_js_property("naturalHeight", 680)
    on_screen = Image.open(BytesIO(preview.screenshot()))
    preview.click()
    whole = ben.dialog.get_by_alt_text("Red above blue")
    expect(whole).to_have_js_property("naturalHeight", 900)
    files = [served(preview), served(whole)]
    images = [Image.open(BytesIO(file)) for file in files]
    for image in (on_screen, *images):
        assert image.height > image.width
        assert [*colour_at(image, 0.25), *colour_at(image, 0.75)] == pytest.approx([*RED, *BLUE], abs=12)
    for file, image in zip(files, images, strict=True):
        assert (dict(image.getexif()), [it for it, _ in image.applist if it != "APP0"]) == ({}, [])
        assert [it for it in (b"GPS", b"Exif", CAMERA.encode()) if it in file] == []


def test_pictures_are_pasted_and_dropped_up_to_four_and_stay_with_a_closed_draft(server, visit):
    ada = visit(server, "ada")
    ada.press("New tweet")
    for way in ("paste", "drop"):
        ada.dialog.get_by_label("Your tweet").evaluate(HAND_OVER, [way, f"{way}.png", list(png())])
        expect(ada.dialog.get_by_role("group", name=f"{way}.png")).to_be_visible()
    choose(ada, {f"{number}.png": png() for number in range(3)}, ada.dialog)
    expect(ada.page.get_by_text("A tweet takes 4")).to_be_visible()
    expect(ada.dialog.get_by_role("button", name="Add a poll")).to_be_disabled()
    ada.press("Remove 0.png")
    ada.dialog.get_by_label("Description", exact=True).first.fill("Pasted")
    ada.close_dialog()

    ada.press("New tweet")
    ada.press("Post", ada.dialog)
    expect(ada.home.locator(".media img")).to_have_count(3)
    expect(ada.home.locator(".media img").first).to_have_attribute("alt", "Pasted")


def test_a_tweet_waits_for_its_upload_which_says_why_it_failed_and_can_be_sent_again(server, visit):
    ada, held = visit(server, "ada"), []
    post = ada.home.get_by_role("button", name="Post", exact=True)
    ada.home.get_by_label("Your tweet").fill("at last")
    choose(ada, {"trick.png": b"<svg xmlns='http://www.w3.org/2000/svg'/>"})
    expect(ada.home.get_by_role("alert")).to_contain_text("The file is refused: it is markup")
    expect(ada.home.get_by_role("button", name="Try again")).to_have_count(0)
    expect(post).to_be_disabled()
    ada.press("Remove trick.png")

    ada.page.route(INCOMING, lambda route: held.append(route))
    choose(ada, {"red.png": png()})
    expect(ada.home.get_by_role("progressbar", name="Uploading red.png")).to_be_visible()
    expect(post).to_be_disabled()
    ada.wait_until(lambda: held, "the file was not sent")
    assert "authorization" not in held[0].request.headers
    held[0].abort()
    ada.page.unroute(INCOMING)
    expect(ada.home.get_by_role("alert")).to_have_text("The file could not be sent.")
    ada.press("Try again")
    post.click()
    expect(tweet(ada.home, "at last").get_by_alt_text("A photo")).to_have_js_property("naturalWidth", 60)


def test_a_sensitive_picture_is_not_fetched_until_it_is_asked_for(server, visit):
    follow(server, "ben", "ada")
    ada, ben, fetched = visit(server, "ada"), visit(server, "ben"), []
    ben.page.on("request", lambda it: STORED.search(it.url) and fetched.append(it.url))
    choose(ada, {"red.png": png()})
    ada.home.get_by_label("Sensitive").check()
    ada.post("brace yourself")

    cover = ben.home.get_by_role("button", name="Show sensitive photo")
    expect(cover).to_be_visible()
    assert fetched == []
    cover.press("Enter")
    expect(ben.home.get_by_alt_text("A photo")).to_have_js_property("naturalWidth", 60)
    expect(ben.home.get_by_role("button", name="A photo", exact=True)).to_be_focused()


def test_a_picture_has_its_size_and_its_colours_before_it_loads(server, visit):
    ada, held = visit(server, "ada"), []
    ada.page.route(STORED, lambda route: held.append(route))
    post_pictures(server, "ada", "slow", upload_as(server, "ada", sideways_photo()))
    frame = ada.home.locator(".frame")
    blurred, before = Image.open(BytesIO(frame.screenshot())), frame.bounding_box()
    (top_red, _, top_blue), (low_red, _, low_blue) = colour_at(blurred, 0.15), colour_at(blurred, 0.85)
    assert top_red > 200 > 130 > top_blue and low_blue > 200 > 130 > low_red

    ada.wait_until(lambda: held, "the picture was not asked for")
    held[0].continue_()
    expect(frame.locator("canvas")).to_have_count(0)
    assert frame.bounding_box() == before and before["height"] > before["width"]


def test_the_viewer_goes_through_the_pictures_by_keyboard_and_plays_an_animation(server, visit):
    files = [(png(), "<b>Red</b>", False), (animation(), "Blinking", False), (png(BLUE), "Blue", True)]
    post_pictures(server, "ada", "three", *(upload_as(server, "ada", *it) for it in files))
    ada = visit(server, "ada")
    card, keyboard = tweet(ada.home, "three"), ada.page.keyboard
    expect(card.get_by_text("GIF")).to_be_visible()
    card.press("v")
    expect(ada.dialog.locator("figcaption")).to_have_text("<b>Red</b>")
    keyboard.press("ArrowRight")
    expect(ada.dialog.get_by_role("status")).to_have_text("2 of 3")
    assert Image.open(BytesIO(served(ada.dialog.get_by_alt_text("Blinking")))).n_frames == 2
    keyboard.press("ArrowRight")
    ada.press("Show sensitive photo", ada.dialog)
    expect(ada.dialog.get_by_alt_text("Blue")).to_have_js_property("naturalWidth", 60)
    keyboard.press("ArrowRight")
    expect(ada.dialog.get_by_role("status")).to_have_text("1 of 3")
    ada.close_dialog()
    expect(card).to_be_focused()


def test_an_uploaded_film_plays(server, visit):
    ada = visit(server, "ada")
    choose(ada, {"clip.mp4": bytes(ada.page.evaluate(RECORD_A_FILM))})
    ada.post("moving")
    film = tweet(ada.home, "moving").get_by_label("A video")
    film.evaluate("it => { it.muted = true; return it.play() }")
    ada.wait_until(lambda: film.evaluate("it => it.currentTime > 0"), "it did not play")
    expect(film).to_have_js_property("videoWidth", 300)


def test_an_expired_url_is_renewed_and_one_that_still_fails_is_given_up(server, visit):
    picture = upload_as(server, "ada", png(BLUE))
    server.call_as("ada", "/2/users/me", {"profile_image_media_id": picture}, "PATCH")
    post_pictures(server, "ada", "old", upload_as(server, "ada", png(), "Red"))
    ada = visit(server, "ada")

    def age(route):
        answer = route.fetch()
        route.fulfill(response=answer, body=re.sub(r"X-Amz-Date=\d{4}", "X-Amz-Date=2020", answer.text()))

    ada.page.route("**/timelines/reverse_chronological?*", age)
    with ada.page.expect_response(lambda it: STORED.search(it.url) and it.status == 403):
        ada.page.reload()
    expect(ada.home.get_by_alt_text("Red")).to_have_js_property("naturalWidth", 60)
    expect(ada.home.locator(".avatar img")).to_have_js_property("naturalWidth", 60)

    ada.page.route(STORED, lambda route: route.abort())
    ada.page.reload()
    expect(ada.home.locator(".frame .notice")).to_have_text("Red")
    expect(ada.home.locator(".avatar")).to_have_text("A")


def test_an_edit_keeps_an_upload_as_an_upload_and_can_describe_it_anew(server, visit):
    uploads = [upload_as(server, "ada", png(), it) for it in ("Rde", "Spare")]
    post_pictures(server, "ada", "tpyo", *uploads)
    ada = visit(server, "ada")
    ada.choose("Edit", tweet(ada.home, "tpyo"))
    ada.dialog.get_by_label("Description", exact=True).first.fill("Red")
    ada.dialog.get_by_role("button", name="Remove Your picture").last.click()
    with ada.page.expect_request(lambda it: it.method == "PATCH") as edit:
        ada.post("typo", ada.dialog, "Save")
    assert edit.value.post_data_json["media"] == {"items": [], "media_ids": uploads[:1]}
    expect(tweet(ada.home, "typo").locator(".media img")).to_have_attribute("alt", "Red")


def test_a_profile_picture_is_uploaded_outlasts_other_changes_and_is_removed(server, visit):
    ada = visit(server, "ada")
    picture = ada.page.locator(".profile .avatar img")

    def save():
        with ada.page.expect_request(lambda it: it.method == "PATCH") as change:
            ada.press("Save")
        expect(ada.page.locator("dialog")).to_have_count(1)
        return change.value.post_data_json

    ada.open(f"#user/{server.sign_up('ada')}")
    ada.press("Edit profile")
    choose(ada, {"me.png": png()}, ada.dialog, "Choose a picture")
    expect(ada.dialog.locator(".upload-status")).to_have_attribute("hidden", "")
    assert list(save()) == ["profile_image_media_id"]
    expect(picture).to_have_js_property("naturalWidth", 60)

    ada.press("Edit profile")
    expect(ada.dialog.get_by_label("Picture URL")).to_have_value("")
    ada.dialog.get_by_label("Name", exact=True).fill("Countess")
    assert save() == {"name": "Countess"}
    expect(ada.page.locator(".profile h2")).to_have_text("Countess")
    expect(picture).to_have_js_property("naturalWidth", 60)

    ada.press("Edit profile")
    ada.press("Remove the picture")
    save()
    expect(ada.page.locator(".profile .avatar")).to_have_text("C")


def test_a_deployed_stack_is_found_to_take_uploads(server, visit):
    ada = visit(server).connect(server, server.token("ada"))
    choose(ada, {"red.png": png()})
    ada.post("from afar")
    expect(ada.home.get_by_alt_text("A photo")).to_have_js_property("naturalWidth", 60)


@pytest.mark.parametrize("as_deployed", [False, True])
def test_without_uploads_a_photo_is_added_by_its_url(binary, visit, as_deployed):
    with serve(binary, "--parameter=Uploads=off") as server:
        ada = visit(server).connect(server, server.token("ada")) if as_deployed else visit(server, "ada")
        ada.press("Add a photo by its URL")
        expect(ada.page.get_by_role("button", name="Add pictures or a video")).to_have_count(0)
        ada.home.get_by_label("Photo URL").fill(f"{server.url}/logo.svg")
        ada.post("hosted")
        ada.home.get_by_alt_text("A photo").click()
        expect(ada.dialog.get_by_alt_text("A photo")).not_to_have_js_property("naturalWidth", 0)
