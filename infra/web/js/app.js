/** @import { Api } from "./api/client.js" */
/** @import { Post } from "./api/posts.js" */
/** @import { SocketEvent, User } from "./api/types.js" */
import { Communities } from "./api/communities.js";
import { postOf } from "./api/posts.js";
import { Live } from "./api/socket.js";
import { Conversations } from "./conversations.js";
import { Polls } from "./polls/polls.js";
import { Tweets } from "./tweets.js";
import { toast } from "./ui/controls.js";
import { showEdit } from "./ui/tweet-body.js";

/** One signed-in account, and what the parts of the page share. Fires `reload`, `profile` and `accepted`. */
export class App extends EventTarget {
  /**
   * @param {Api} api
   * @param {User} me
   * @param {{ isLocal: boolean, isModerator: boolean, takesUploads: boolean, maxLength: number }} session
   */
  constructor(api, me, { isLocal, isModerator, takesUploads, maxLength }) {
    super();
    this.api = api;
    this.me = me;
    this.isLocal = isLocal;
    this.isModerator = isModerator;
    this.takesUploads = takesUploads;
    this.maxLength = maxLength;
    this.live = new Live(api);
    this.polls = new Polls(api);
    this.tweets = new Tweets(api, this.polls);
    this.communities = new Communities(api);
    this.conversations = new Conversations(api, me.id);
  }

  /** A follow, a mute, a block or a membership changes what every column may show. */
  reloadColumns() {
    this.dispatchEvent(new Event("reload"));
  }

  /** A protected account has approved a request to follow it, so its tweets can now be read. */
  followWasAccepted() {
    this.reloadColumns();
    this.dispatchEvent(new Event("accepted"));
  }

  /**
   * @param {string} action
   * @param {Record<string, string | boolean>} changes
   */
  async changeProfile(action, changes) {
    this.me = await this.api.changeProfile(action, changes);
    this.dispatchEvent(new Event("profile"));
  }

  /**
   * Does what any subscription does with an event.
   * @param {SocketEvent} event
   * @param {(post: Post) => void} onPost
   */
  receive(event, onPost) {
    if (event.type === "error") toast(`A column is not live: ${event.detail}`);
    if (event.type === "delete") this.tweets.markDeleted(event.data.id);
    if (event.type !== "tweet" && event.type !== "edit") return;
    const show = event.type === "edit" ? showEdit : onPost;
    const post = postOf(event.data, event.includes);
    if (post) show(post);
    else if (event.truncated) this.api.post(event.data.id).then(show, toast);
  }
}
