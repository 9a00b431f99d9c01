import { expect, test, vi } from "vitest";
import { programFolders, variable, whenFree } from "./windows.ts";

test("only Windows ignores the case of a variable's name", () => {
  expect(variable({ UserProfile: "C:\\me" }, "USERPROFILE", "win32")).toBe("C:\\me");
  expect(variable({ UserProfile: "C:\\me" }, "USERPROFILE", "linux")).toBe("");
  expect(variable({}, "toString", "win32")).toBe("");
});

test("programs come from the absolute folders of PATH", () => {
  const Path = String.raw`C:\Git\cmd;;.;bin;"C:\Program Files\a;b";\\server\tools`;
  expect(programFolders({ Path }, "win32")).toEqual(["C:\\Git\\cmd", "C:\\Program Files\\a;b", "\\\\server\\tools"]);
  expect(programFolders({ PATH: "/usr/bin::.:/a;b" }, "linux")).toEqual(["/usr/bin", "/a;b"]);
});

function failing(code: string, times: number) {
  const change = vi.fn(() => {
    if (change.mock.calls.length <= times) throw Object.assign(new Error(code), { code });
  });
  return change;
}

test("a file that Windows holds open is waited for, but not for ever", () => {
  const change = failing("EBUSY", 3);
  whenFree(change, "win32");
  expect(change).toHaveBeenCalledTimes(4);
  expect(() => whenFree(failing("EPERM", 100), "win32")).toThrow("EPERM");
  expect(() => whenFree(failing("ENOENT", 1), "win32")).toThrow("ENOENT");
  expect(() => whenFree(failing("EPERM", 1), "linux")).toThrow("EPERM");
});
