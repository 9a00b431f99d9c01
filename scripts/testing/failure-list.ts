import type { Reporter, TestModule } from "vitest/node";

/** Ends a run with one line for each failure, since the details of the last can push the others out of a log's tail. */
export const failureList: Reporter = {
  onTestRunEnd(modules: readonly TestModule[]): void {
    for (const module of modules) {
      const failures = [
        { fullName: "", errors: module.errors() },
        ...[...module.children.allSuites()].map((suite) => ({ fullName: suite.fullName, errors: suite.errors() })),
        ...[...module.children.allTests()].map((test) => ({ fullName: test.fullName, errors: test.result().errors })),
      ];
      for (const { fullName, errors } of failures) {
        const cause = errors?.[0]?.message.split("\n")[0];
        if (cause !== undefined) console.error(`FAIL ${module.relativeModuleId} ${fullName}: ${cause}`);
      }
    }
  },
};
