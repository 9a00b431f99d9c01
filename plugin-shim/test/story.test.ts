import { expect, onTestFinished, test } from "vitest";
import { VERSIONS } from "../../scripts/testing/opencode.ts";
import { Sandbox } from "../../scripts/testing/sandbox.ts";
import { STORY_FILE, STORY_PROMPTS, tellStory } from "../../scripts/testing/story.ts";

test.each(VERSIONS)("the sample of npm start shows every kind of line in OpenCode %i", async (version) => {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.remove());
  const repo = await tellStory(sandbox, { version });
  const { ranges, tasklets } = JSON.parse(repo.tracelet("blame", "--json", STORY_FILE));
  const lines = repo.read(STORY_FILE).split("\n");
  const story = (text) => {
    const line = lines.findIndex((candidate) => candidate.includes(text)) + 1;
    expect(line).toBeGreaterThan(0);
    const range = ranges.find(({ start, end }) => start <= line && line <= end);
    return range && [range.origin, ...range.tasklets.map((id) => tasklets[id].title)];
  };

  expect(story("const ceiling")).toEqual(["agent", STORY_PROMPTS.plan]);
  expect(story("=== 429")).toEqual(["agent", STORY_PROMPTS.followUp, STORY_PROMPTS.plan]);
  expect(story("MAX_ATTEMPTS = 5")).toEqual(["mixed", STORY_PROMPTS.plan]);
  expect(story("The next five days")).toBeUndefined();
  expect(story("const SERVICE")).toBeUndefined();
  expect(repo.git("status", "--porcelain")).toBe("");
});
