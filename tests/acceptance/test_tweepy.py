from base64 import b64encode
from datetime import timedelta

import pytest
import requests
import tweepy

from local_stack import serve
from pictures import png

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
BEARER = {"user_auth": False}


def client_of(server, token):
    class Rebased(requests.Session):
        def request(self, method, url, **options):
            return super().request(method, url.replace("https://api.twitter.com", server.url, 1), **options)

    client = tweepy.Client(bearer_token=token)
    client.session = Rebased()
    return client


def sign_up(server, name):
    return int(server.sign_up(name)), client_of(server, server.token(name))


def paged(method, *arguments, **options):
    pages = list(tweepy.Paginator(method, *arguments, max_results=2, **options))
    assert len(pages) > 1
    return [tweet.text for page in pages for tweet in page.data or []]


def test_posting_replying_retweeting_liking_and_following(server):
    (ada_id, ada), (ben_id, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    assert ben.follow_user(ada_id, **BEARER).data == {"following": True, "pending_follow": False}
    hello = ada.create_tweet(text="Hello & <welcome> #rust", **BEARER).data["id"]
    reply = ben.create_tweet(text="Hi", in_reply_to_tweet_id=hello, **BEARER).data["id"]
    assert ben.retweet(hello, **BEARER).data["retweeted"]
    assert ben.like(hello, **BEARER).data["liked"]
    server.settle()

    fields = ["created_at", "entities", "public_metrics", "conversation_id"]
    answer = ada.get_tweet(reply, tweet_fields=fields, expansions=["author_id", "referenced_tweets.id"])
    [parent] = answer.includes["tweets"]
    assert [(it.type, it.id) for it in answer.data.referenced_tweets] == [("replied_to", int(hello))]
    assert [user.username for user in answer.includes["users"]] == ["ben"]
    assert (parent.text, parent.entities["hashtags"][0]["tag"]) == ("Hello & <welcome> #rust", "rust")
    assert parent.created_at <= answer.data.created_at
    assert [parent.public_metrics[f"{it}_count"] for it in ("reply", "retweet", "like")] == [1, 1, 1]
    assert [user.id for user in ada.get_users_followers(ada_id).data] == [ben_id]

    assert not ben.unlike(hello, **BEARER).data["liked"]
    assert not ben.unretweet(hello, **BEARER).data["retweeted"]
    assert not ben.unfollow_user(ada_id, **BEARER).data["following"]
    assert ben.delete_tweet(reply, **BEARER).data["deleted"]
    server.settle()
    assert ben.get_home_timeline(**BEARER).data is None


def test_the_paginator_walks_the_three_timelines_and_search(server):
    (ada_id, ada), (ben_id, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    ben.follow_user(ada_id, **BEARER)
    texts = [ada.create_tweet(text=f"@ben note {n}", **BEARER).data["text"] for n in range(5)][::-1]
    server.settle()

    assert paged(ben.get_home_timeline, **BEARER) == texts
    assert paged(ben.get_users_tweets, ada_id) == texts
    assert paged(ben.get_users_mentions, ben_id) == texts
    assert paged(ben.search_recent_tweets, "note from:ada") == texts
    assert paged(ben.search_all_tweets, "note -3") == [text for text in texts if "3" not in text]


def test_bookmarks_pins_and_edits(server):
    (ada_id, ada), (_, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    ids = [ada.create_tweet(text=f"note {n}", **BEARER).data["id"] for n in range(3)]
    assert all(ben.bookmark(it).data["bookmarked"] for it in ids)
    assert paged(ben.get_bookmarks) == ["note 2", "note 1", "note 0"]
    assert not ben.remove_bookmark(ids[1]).data["bookmarked"]
    assert [it.text for it in ben.get_bookmarks().data] == ["note 2", "note 0"]

    # tweepy can read a pin and an edit, but has no method that makes either.
    server.call_as("ada", "/2/users/me", {"pinned_tweet_id": ids[0]}, "PATCH")
    ada.request("PATCH", f"/2/tweets/{ids[0]}", json={"text": "mended"})
    shape = {"expansions": "pinned_tweet_id", "tweet_fields": ["created_at", "edit_controls"]}
    for profile in (ben.get_user(id=ada_id, **shape), ada.get_me(**shape, **BEARER)):
        [pin] = profile.includes["tweets"]
        assert (profile.data.pinned_tweet_id, pin.id, pin.text) == (int(ids[0]), int(ids[0]), "mended")
        assert pin.edit_controls == {
            "edits_remaining": 4,
            "is_edit_eligible": True,
            "editable_until": pin.created_at + timedelta(hours=1),
        }


def test_following_a_protected_account_waits_for_approval(server):
    (ada_id, ada), (ben_id, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    server.call_as("ada", "/2/users/me", {"protected": True}, "PATCH")
    secret = ada.create_tweet(text="Secret", **BEARER).data["id"]
    assert ben.get_user(id=ada_id, user_fields=["protected"]).data.protected
    assert ben.follow_user(ada_id, **BEARER).data == {"following": False, "pending_follow": True}
    assert ben.get_tweet(secret).data is None

    server.call_as("ada", f"/2/users/me/followers/{ben_id}", method="PUT")
    server.settle()
    assert ben.follow_user(ada_id, **BEARER).data == {"following": True, "pending_follow": False}
    assert ben.get_tweet(secret).data.text == "Secret"


def test_limiting_and_hiding_replies(server):
    ada, ben, cy = (sign_up(server, name)[1] for name in ("ada", "ben", "cy"))
    root = ada.create_tweet(text="Well, @ben?", reply_settings="mentionedUsers", **BEARER).data["id"]
    assert cy.get_tweet(root, tweet_fields=["reply_settings"]).data.reply_settings == "mentionedUsers"
    with pytest.raises(tweepy.Forbidden):
        cy.create_tweet(text="Me too", in_reply_to_tweet_id=root, **BEARER)
    reply = ben.create_tweet(text="No", in_reply_to_tweet_id=root, **BEARER).data["id"]

    for change, hidden, shown in [(ada.hide_reply, True, []), (ada.unhide_reply, False, ["No"])]:
        assert change(reply, **BEARER).data == {"hidden": hidden}
        server.settle()
        assert [
            it["text"] for it in server.call_as("cy", f"/2/tweets/{root}/thread").get("data", [])
        ] == shown


def names(answer):
    return [it.name for it in answer.data or []]


def test_making_reading_and_deleting_a_list(server):
    (ada_id, ada), (ben_id, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    texts = [ben.create_tweet(text=f"note {n}", **BEARER).data["text"] for n in range(5)][::-1]
    owls = ada.create_list("Owls", description="Up late", **BEARER).data["id"]
    assert ada.add_list_member(owls, ben_id, **BEARER).data == {"is_member": True}
    assert ada.update_list(owls, name="Night owls", **BEARER).data == {"updated": True}
    server.settle()

    fields = ["created_at", "description", "follower_count", "member_count", "owner_id", "private"]
    answer = ben.get_list(owls, list_fields=fields, expansions="owner_id", user_fields="created_at")
    shown, [owner] = answer.data, answer.includes["users"]
    assert (shown.name, shown.description, shown.private) == ("Night owls", "Up late", False)
    assert (shown.member_count, shown.follower_count, int(shown.owner_id)) == (1, 0, ada_id)
    assert owner.created_at <= shown.created_at
    assert paged(ada.get_list_tweets, owls) == texts
    assert [user.id for user in ada.get_list_members(owls).data] == [ben_id]
    assert names(ben.get_owned_lists(ada_id)) == names(ben.get_list_memberships(ben_id)) == ["Night owls"]

    assert ada.remove_list_member(owls, ben_id, **BEARER).data == {"is_member": False}
    assert ada.get_list_tweets(owls).data is None
    ada.update_list(owls, private=True, **BEARER)
    assert (ada.get_list(owls).data.id, ben.get_list(owls).data) == (owls, None)
    assert ada.delete_list(owls, **BEARER).data == {"deleted": True}
    assert names(ada.get_owned_lists(ada_id)) == []


def test_following_and_pinning_a_list(server):
    (_, ada), (ben_id, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    owls = ada.create_list("Owls", **BEARER).data["id"]
    assert ben.follow_list(owls, **BEARER).data == {"following": True}
    assert ben.pin_list(owls, **BEARER).data == {"pinned": True}
    assert [user.id for user in ada.get_list_followers(owls).data] == [ben_id]
    assert names(ada.get_followed_lists(ben_id)) == names(ben.get_pinned_lists(**BEARER)) == ["Owls"]

    assert ben.unpin_list(owls, **BEARER).data == {"pinned": False}
    assert names(ben.get_pinned_lists(**BEARER)) == []
    assert ben.unfollow_list(owls, **BEARER).data == {"following": False}
    assert names(ada.get_followed_lists(ben_id)) == []


def test_posting_to_a_community(server):
    (_, ada), (_, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    club = server.call_as("ada", "/2/communities", {"name": "Chess"})["data"]["id"]
    with pytest.raises(tweepy.Forbidden):
        ben.create_tweet(text="Let me in", community_id=club, **BEARER)
    server.call_as("ben", f"/2/communities/{club}/members", {})
    ada.create_tweet(text="e4", community_id=club, **BEARER)
    server.settle()

    [post] = ben.get_home_timeline(tweet_fields="community_id", **BEARER).data
    assert (post.text, post["community_id"]) == ("e4", club)


def test_attaching_an_upload(server):
    _, ada = sign_up(server, "ada")
    # tweepy uploads only through X's first API.
    upload = server.call_as("ada", "/2/media/upload", {"media": b64encode(png()).decode()})["data"]
    posted = ada.create_tweet(media_ids=[int(upload["id"])], **BEARER).data["id"]

    answer = ada.get_tweet(posted, expansions="attachments.media_keys", media_fields=["url", "width"])
    [media] = answer.includes["media"]
    assert (media.media_key, media.type, media.width) == (upload["media_key"], "photo", 60)
    assert requests.get(media.url).headers["content-type"] == "image/png"


def test_posting_and_reading_a_poll(server):
    (_, ada), (_, ben) = sign_up(server, "ada"), sign_up(server, "ben")
    asked = ada.create_tweet(text="Tea?", poll_options=["Yes", "No"], poll_duration_minutes=60, **BEARER)
    ben.request("POST", f"/2/tweets/{asked.data['id']}/votes", json={"position": 2})
    server.settle()

    shape = {"tweet_fields": "created_at", "poll_fields": ["end_datetime", "voting_status"]}
    answer = ben.get_tweet(asked.data["id"], expansions="attachments.poll_ids", **shape)
    [poll] = answer.includes["polls"]
    assert [(it["label"], it["votes"]) for it in poll.options] == [("Yes", 0), ("No", 1)]
    assert (poll.voting_status, poll.end_datetime) == ("open", answer.data.created_at + timedelta(hours=1))


def test_counting_recent_tweets(server):
    _, ada = sign_up(server, "ada")
    for text in ("tea", "more tea", "coffee"):
        ada.create_tweet(text=text, **BEARER)
    server.settle()

    days = ada.get_recent_tweets_count("tea", granularity="day")
    assert len(days.data) == 8
    assert sum(it["tweet_count"] for it in days.data) == days.meta["total_tweet_count"] == 2


def test_errors_become_tweepys_exceptions(binary):
    with serve(binary, "--parameter", "RateLimits=on") as server:
        (ada_id, ada), (_, ben) = sign_up(server, "ada"), sign_up(server, "ben")
        hello = ada.create_tweet(text="Hello", **BEARER).data["id"]
        with pytest.raises(tweepy.BadRequest, match="too long"):
            ada.create_tweet(text="a" * 281, **BEARER)
        with pytest.raises(tweepy.BadRequest, match="`query`"):
            ada.search_recent_tweets("(unclosed")
        with pytest.raises(tweepy.Unauthorized):
            client_of(server, "forged").get_me(**BEARER)
        with pytest.raises(tweepy.Forbidden):
            ben.delete_tweet(hello, **BEARER)
        with pytest.raises(tweepy.NotFound):
            ben.follow_user(1, **BEARER)
        # Twice the limit and one more, in case a new window opens on the way.
        with pytest.raises(tweepy.TooManyRequests):
            for _ in range(101):
                ben.follow_user(ada_id, **BEARER)

        missing = ada.get_tweet(1)
        assert (missing.data, missing.errors[0]["title"]) == (None, "Not Found Error")
