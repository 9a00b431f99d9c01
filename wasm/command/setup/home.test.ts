import { userInfo } from "node:os";
import { expect, test } from "vitest";
import { accountHomeOf, homeOf } from "./home.ts";

const env = { HOME: "/from/home", UserProfile: "/from/profile", USERPROFILE: "/from/profile" };

test.each([
  ["linux", "/from/home", "/from/home"],
  ["darwin", "/from/home", "/from/home"],
  ["win32", "/from/profile", userInfo().homedir],
])("on %s each agent's home is the one that it uses", (platform, ofNode, ofRust) => {
  expect([homeOf(env, platform), accountHomeOf(env, platform)]).toEqual([ofNode, ofRust]);
});
