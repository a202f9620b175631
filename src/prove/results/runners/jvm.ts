// What Maven and Gradle print. Their JUnit XML says more, and takes the place of this where it is found.
import { after, before, outOf, type Runner } from "../tally.ts";

export const maven: Runner = {
  name: "maven",
  read(tally) {
    let resultsSeen = false;
    const onTotal = (text: string): void => {
      if (!resultsSeen && tally.isOpen) return;
      tally.close(outOf(after(text, "Tests run"), after(text, "Failures|Errors"), after(text, "Skipped")));
      resultsSeen = false;
    };
    return [
      [/^(?:\[INFO\] )? T E S T S$/, () => tally.open()],
      [/^(?:\[INFO\] )?Results ?:$/, () => (resultsSeen = true)],
      // The line of each class goes on with its time.
      [/^(?:\[\w+\] )?(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$/, onTotal],
      [/^\[INFO\] (?:Tests are skipped|No tests to run)\.$/, () => tally.close({})],
    ];
  },
};

export const gradle: Runner = {
  name: "gradle",
  read(tally) {
    const onTotal = (text: string): void => {
      tally.close(outOf(before(text, "tests?"), before(text, "failed"), before(text, "skipped")));
    };
    return [
      [/^(\d+ tests? completed, \d+ failed(?:, \d+ skipped)?)$/, onTotal],
      [/^(?:> Task )?(?::[\w.-]+)*:test (?:NO-SOURCE|SKIPPED)$/, () => tally.close({})],
    ];
  },
};
