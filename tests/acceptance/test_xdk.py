from base64 import b64encode

import pytest
import requests
import xdk
from xdk.media.models import (
    AppendUploadRequest,
    CreateMetadataRequest,
    InitializeUploadRequest,
    UploadRequest,
)
from xdk.posts.models import CreateRequest
from xdk.users.models import CreateBookmarkRequest, FollowUserRequest, LikePostRequest, RepostPostRequest

from pictures import png


def client_of(server, token):
    return xdk.Client(base_url=server.url, bearer_token=token, access_token=token)


def sign_up(server, name):
    return server.sign_up(name), client_of(server, server.token(name))


def paged(method, *arguments):
    pages = list(method(*arguments, max_results=2))
    assert len(pages) > 1
    return [post.text for page in pages for post in page.data or []]


def test_posting_replying_reposting_liking_and_following(server):
    (ada_id, ada), (ben_id, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    assert ben.users.follow_user(ben_id, FollowUserRequest(target_user_id=ada_id)).data.following
    hello = ada.posts.create(CreateRequest(text="Hello #rust")).data.id
    reply = ben.posts.create(CreateRequest(text="Hi", reply={"in_reply_to_tweet_id": hello})).data.id
    assert ben.users.repost_post(ben_id, RepostPostRequest(tweet_id=hello)).data.retweeted
    assert ben.users.like_post(ben_id, LikePostRequest(tweet_id=hello)).data.liked
    server.settle()

    answer = ada.posts.get_by_id(
        reply,
        post_fields=["created_at", "entities", "public_metrics"],
        user_fields=["public_metrics"],
        expansions=["author_id", "referenced_posts"],
    )
    [parent], [author] = answer.includes.posts, answer.includes.users
    assert [(it.type, it.id) for it in answer.data.referenced_posts] == [("replied_to", hello)]
    counts = parent.public_metrics
    assert (counts.reply_count, counts.repost_count, counts.like_count) == (1, 1, 1)
    assert (author.username, author.public_metrics.following_count) == ("ben", 1)

    assert not ben.users.unlike_post(ben_id, hello).data.liked
    assert not ben.users.unrepost_post(ben_id, hello).data.retweeted
    assert not ben.users.unfollow_user(ben_id, ada_id).data.following
    assert ben.posts.delete(reply).data.deleted
    server.settle()
    assert [page.data for page in ben.users.get_timeline(ben_id)] == [None]


def test_its_generators_walk_the_three_timelines_and_search(server):
    (ada_id, ada), (ben_id, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    ben.users.follow_user(ben_id, FollowUserRequest(target_user_id=ada_id))
    texts = [ada.posts.create(CreateRequest(text=f"@ben note {n}")).data.text for n in range(5)][::-1]
    server.settle()

    assert paged(ben.users.get_timeline, ben_id) == texts
    assert paged(ben.users.get_posts, ada_id) == texts
    assert paged(ben.users.get_mentions, ben_id) == texts
    assert paged(ben.posts.search_recent, "note from:ada") == texts
    assert paged(ben.posts.search_all, "note -3") == [text for text in texts if "3" not in text]


def test_finding_people_bookmarking_and_editing(server):
    ids = {name: server.sign_up(name) for name in ("anna", "annie", "ann_b", "joanna")}
    ben_id, ben = sign_up(server, "ben")
    ben.users.follow_user(ben_id, FollowUserRequest(target_user_id=ids["ann_b"]))
    server.call_as("joanna", "/2/users/me/following", {"target_user_id": ids["annie"]})
    server.settle()
    pages = ben.users.search("ANN", max_results=2)
    assert [[user.username for user in page.data] for page in pages] == [["ann_b", "annie"], ["anna"]]

    hello = ben.posts.create(CreateRequest(text="Helo")).data.id
    assert ben.users.create_bookmark(ben_id, CreateBookmarkRequest(tweet_id=hello)).data.bookmarked
    edit = CreateRequest(text="Hello", edit_options={"previous_post_id": hello})
    assert ben.posts.create(edit).data.id == hello
    [[post]] = [page.data for page in ben.users.get_bookmarks(ben_id, post_fields=["edit_controls"])]
    assert (post.text, post.edit_controls.edits_remaining) == ("Hello", 4)
    assert not ben.users.delete_bookmark(ben_id, hello).data.bookmarked


def test_uploading_at_once_and_in_segments(server):
    (_, ada), file = sign_up(server, "ada"), png()
    whole = ada.media.upload(UploadRequest(media=b64encode(file).decode(), media_category="tweet_image")).data
    ada.media.create_metadata(CreateMetadataRequest(id=whole.id, metadata={"alt_text": {"text": "Red"}}))
    begun = ada.media.initialize_upload(
        InitializeUploadRequest(total_bytes=len(file), media_type="image/png")
    ).data
    for index, part in enumerate([file[:50], file[50:]]):
        ada.media.append_upload(
            begun.id, AppendUploadRequest(media=b64encode(part).decode(), segment_index=index)
        )
    ada.media.finalize_upload(begun.id)
    assert ada.media.get_upload_status(begun.id).data.processing_info.state == "succeeded"

    posted = ada.posts.create(CreateRequest(text="Two", media={"media_ids": [whole.id, begun.id]})).data.id
    answer = ada.posts.get_by_id(
        posted, expansions=["attachments.media_keys"], media_fields=["alt_text", "width"]
    )
    shown = [(it.media_key, it.alt_text, it.width) for it in answer.includes.media]
    assert shown == [(whole.media_key, "Red", 60), (begun.media_key, None, 60)]


def test_posting_and_reading_a_poll(server):
    _, ada = sign_up(server, "ada")
    asked = ada.posts.create(
        CreateRequest(text="Tea?", poll={"options": ["Yes", "No"], "duration_minutes": 5})
    )
    server.call_as("ada", f"/2/tweets/{asked.data.id}/votes", {"position": 2})
    server.settle()

    answer = ada.posts.get_by_id(
        asked.data.id, expansions=["attachments.poll_ids"], poll_fields=["voting_status"]
    )
    [poll] = answer.includes.polls
    assert (poll.voting_status, [(it.label, it.votes) for it in poll.options]) == (
        "open",
        [("Yes", 0), ("No", 1)],
    )


def test_trends_and_their_counts(server):
    fans = [sign_up(server, f"fan{number}")[1] for number in range(6)]
    for number, fan in enumerate(fans):
        fan.posts.create(CreateRequest(text=f"{number}. #Eclipse"))
    server.settle()

    [trend] = fans[0].trends.get_by_woeid(1, trend_fields=["trend_name", "tweet_count"]).data
    assert (trend.trend_name, trend.tweet_count) == ("#Eclipse", 6)
    [days] = fans[0].posts.get_counts_recent(trend.trend_name, granularity="day")
    assert sum(it.post_count for it in days.data) == days.meta.total_post_count == 6


def test_errors_are_raised_or_parsed(server):
    (ada_id, ada), (ben_id, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    hello = ada.posts.create(CreateRequest(text="Hello")).data.id
    for status, attempt in [
        (400, lambda: ada.posts.create(CreateRequest(text="a" * 281))),
        (400, lambda: next(ada.posts.search_recent("(unclosed"))),
        (401, lambda: client_of(server, "forged").users.get_me()),
        (403, lambda: next(ben.users.get_timeline(ada_id))),
    ]:
        with pytest.raises(requests.HTTPError) as refusal:
            attempt()
        assert refusal.value.response.status_code == status

    server.call_as("ada", f"/2/users/{ada_id}/blocking", {"target_user_id": ben_id})
    partial = ben.posts.get_by_ids(["1", hello])
    assert (partial.data, [it.title for it in partial.errors]) == (None, ["Not Found Error", "Forbidden"])


def test_a_protected_accounts_posts_are_refused_with_an_error_that_parses(server):
    (ada_id, ada), (_, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    secret = ada.posts.create(CreateRequest(text="Secret")).data.id
    server.call_as("ada", "/2/users/me", {"protected": True}, "PATCH")
    server.settle()

    for answer in (ben.posts.get_by_id(secret), ben.posts.get_by_ids([secret]), *ben.users.get_posts(ada_id)):
        [error] = answer.errors
        assert (answer.data, error.title) == (None, "Authorization Error")
        assert error.type.endswith("/not-authorized-for-resource")
