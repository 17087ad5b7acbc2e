// An issue is a local file if there is one, and otherwise on GitHub.
import { readdir } from "node:fs/promises";
import path from "node:path";
import { GitHub } from "../issue/github";
import { issueFromFile, type Issue } from "../issue/read-issue";
import { exists, readText, unlessMissing } from "../system/files";
import type { Host } from "./host";
import type { Project } from "./project";
import type { ReadTrusted } from "./trusted-files";

const issueFile = (number: number): string => `.sequant/issues/${number}.md`;

export const gitHubOf = (project: Project, { programs, signal }: Host): GitHub =>
  new GitHub({ cwd: project.root, ghPath: programs?.gh, signal });

export async function readLocalIssue({ root }: Project, number: number, read: ReadTrusted = (file) => readText(path.join(root, file))) {
  const text = await read(issueFile(number));
  return text === undefined ? undefined : issueFromFile(number, path.join(root, issueFile(number)), text);
}

export async function readIssue(project: Project, number: number, host: Host, read?: ReadTrusted): Promise<Issue> {
  return (await readLocalIssue(project, number, read)) ?? gitHubOf(project, host).readIssue(number);
}

export async function locateIssue(project: Project, number: number, host: Host = {}): Promise<{ url?: string; file?: string }> {
  const file = path.join(project.root, issueFile(number));
  return (await exists(file)) ? { file } : { url: (await gitHubOf(project, host).readIssue(number)).url };
}

export async function listOpenIssues(project: Project, host: Host = {}): Promise<{ number: number; title: string }[]> {
  const names = (await readdir(path.join(project.storeDir, "issues")).catch(unlessMissing)) ?? [];
  const numbers = names.filter((name) => /^[1-9]\d*\.md$/.test(name)).map((name) => parseInt(name, 10));
  const local = await Promise.all(numbers.map(async (number) => ({ number, title: await localTitle(project, number) })));
  const remote = await gitHubOf(project, host)
    .listOpenIssues()
    .catch((error: unknown) => {
      if (local.length === 0) throw error;
      return [];
    });
  return [...local.map(({ number, title = "" }) => ({ number, title })), ...remote.filter(({ number }) => !numbers.includes(number))].sort(
    (a, b) => b.number - a.number,
  );
}

/** A file that cannot be read gets its error when it is gated, not in a list. */
export const localTitle = async (project: Project, number: number): Promise<string | undefined> =>
  (await readLocalIssue(project, number).catch(() => undefined))?.title;
