// Issues and the gate's comment on GitHub. Each method costs one `gh` process.
import * as z from "zod/mini";
import { messageOf, UserError } from "../gate/errors";
import { callGh, type GhOptions } from "./gh";
import type { Issue } from "./read-issue";

export interface CommentTarget {
  isPrivate: boolean;
  /** Edits the gate's earlier comment, or adds one. Resolves to its URL. */
  post(body: string): Promise<string>;
}

const MOST_LISTED_ISSUES = 300;

// `viewerDidAuthor` needs no look-up of the account, which the token of a GitHub Actions job cannot do.
const COMMENTS = `query($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
  repository(owner: $owner, name: $name) { isPrivate issue(number: $number) { id
    comments(first: 100, after: $endCursor) { nodes { id body viewerDidAuthor } pageInfo { hasNextPage endCursor } } } } }`;
const OWN_COMMENTS =
  ".data.repository | {isPrivate, id: .issue.id, own: [.issue.comments.nodes[] | select(.viewerDidAuthor) | {id, body}]} | tojson";
const ADD = {
  query: "mutation($input: AddCommentInput!) { addComment(input: $input) { commentEdge { node { url } } } }",
  url: ".data.addComment.commentEdge.node.url",
};
const EDIT = {
  query: "mutation($input: UpdateIssueCommentInput!) { updateIssueComment(input: $input) { issueComment { url } } }",
  url: ".data.updateIssueComment.issueComment.url",
};

export class GitHub {
  constructor(private readonly options: GhOptions) {}

  async readIssue(number: number): Promise<Issue> {
    const [found] = await callGh(this.options, {
      args: ["issue", "view", String(number), "--json", "title,body,url"],
      purpose: `read issue #${number} from GitHub`,
      otherwise: `To work without GitHub, write the issue in .sequant/issues/${number}.md.`,
      reply: z.object({ title: z.string(), body: z.string(), url: z.string() }),
    });
    if (/\/pull\/\d+$/.test(found.url))
      throw new UserError(`#${number} is a pull request. Give the number of the issue that it implements.`);
    return (await import("./read-issue")).issueFromGitHub(number, found);
  }

  async listOpenIssues(): Promise<{ number: number; title: string }[]> {
    const [issues] = await callGh(this.options, {
      args: ["issue", "list", "--state", "open", "--limit", String(MOST_LISTED_ISSUES), "--json", "number,title"],
      purpose: "list the issues on GitHub",
      reply: z.array(z.object({ number: z.number(), title: z.string() })),
    });
    return issues;
  }

  /** The gate's own comment is the viewer's, and starts with `signature`: a reply that quotes it is not. */
  async prepareComment(issue: Issue, signature: string): Promise<CommentTarget> {
    // From the URL, since an issue that was transferred has another repository and number.
    const [, host, owner, name, number] = /^https?:\/\/([^/]+)\/([^/]+)\/([^/]+)\/issues\/(\d+)$/.exec(issue.url ?? "") ?? [];
    if (!host) throw new UserError(`Issue #${issue.number} is not on GitHub, so the report cannot be posted there.`);
    const api = ["api", "graphql", "--hostname", host];
    const pages = await callGh(this.options, {
      args: [
        ...api,
        "--paginate",
        "-f",
        `query=${COMMENTS.replace(/\s+/g, " ")}`,
        "-f",
        `owner=${owner}`,
        "-f",
        `name=${name}`,
        "-F",
        `number=${number}`,
        "--jq",
        OWN_COMMENTS,
      ],
      purpose: `read the comments of issue #${issue.number}`,
      reply: z.object({ isPrivate: z.boolean(), id: z.string(), own: z.array(z.object({ id: z.string(), body: z.string() })) }),
    });
    const [{ isPrivate, id: subjectId }] = pages;
    const earlier = pages.flatMap(({ own }) => own).findLast(({ body }) => body.startsWith(signature));

    const send = async ({ query, url }: typeof ADD, input: object) => {
      const [posted] = await callGh(this.options, {
        args: [...api, "--input", "-", "--jq", `${url} | tojson`],
        input: JSON.stringify({ query, variables: { input } }),
        purpose: `post the report on issue #${issue.number}`,
        reply: z.string(),
      });
      return posted;
    };
    async function post(body: string): Promise<string> {
      if (!earlier) return send(ADD, { subjectId, body });
      return send(EDIT, { id: earlier.id, body }).catch((error: unknown) => {
        const wasDeletedMeanwhile = /could not resolve to a node/i.test(messageOf(error));
        if (wasDeletedMeanwhile) return send(ADD, { subjectId, body });
        throw error;
      });
    }
    return { isPrivate, post };
  }
}
