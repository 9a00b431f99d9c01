package story

import (
	"slices"
	"strings"

	"github.com/tracelet/tracelet/core/internal/shell"
)

func among(word, list string) bool {
	for member := range strings.FieldsSeq(list) {
		if member == word {
			return true
		}
	}
	return false
}

const (
	// runners run tests whatever they are given.
	runners = "ava bats behave ctest gotestsum jest mocha nose2 nox pest phpunit py.test pytest rspec tox unittest vitest"
	// toolchains run tests by a subcommand.
	toolchains = `artisan bazel bazelisk cabal cargo dart deno django django-admin dotnet flutter forge go hatch lein manage.py
		meson mix ng playwright rails setup.py stack swift`
	// packageManagers run a project's script by its name, or else another program.
	packageManagers = "bun composer lerna npm nx pdm pnpm turbo yarn"
	// builders take a list of targets.
	builders = "gmake gradle gradlew just make mise mvn mvnw ninja rake sbt task xcodebuild"
	// wrappers run the program that follows their flags.
	wrappers = "bunx corepack cross-env dotenv env exec nice nohup npx php pnpx py python ruby sudo time uvx xvfb-run"
	// environments do so after "run" or "exec".
	environments = "bundle conda coverage hatch micromamba pipenv pixi poetry rye uv"
	// valued flags take the next word, which is so neither a subcommand nor a program.
	valued = `-C -F -X -W -f -n -p -u -x -pl --cwd --dir --directory --env-file --exclude-task --extra --file --filter --from --group
		--name --package --prefix --project --python --scope --with --workspace`
	// idle flags make a runner run no test.
	idle = "--co --collect-only --dry-run --help --list --listTests --no-run --version -DskipTests -DskipTests=true -run=^$"
)

// runsTests reports whether a program with its arguments is a known way to run tests.
func runsTests(words []string) bool {
	// Each wrapper takes one call, so a line of any length has a bounded cost.
	const longest = 200
	words = words[:min(len(words), longest)]
	for len(words) > 0 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") && among(word, idle) }) {
		return false
	}
	program, args := shell.Program(words[0]), words[1:]
	if strings.HasPrefix(program, "python") {
		program = strings.TrimRight(program, "0123456789.")
		args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-u" }) // Here it takes no value.
	}
	program, _, _ = strings.Cut(program, "@") // As in npx vitest@3.
	first, rest := operand(args)
	switch {
	case among(program, runners):
		return true
	case among(program, wrappers):
		return runsTests(append([]string{first}, rest...))
	case program == "timeout":
		return runsTests(rest)
	case among(program, environments) && among(first, "run exec"):
		return runsTests(append([]string{"env"}, rest...))
	case program == "mise" && among(first, "x exec"):
		return runsTests(args[slices.Index(args, "--")+1:])
	case among(program, "docker docker-compose podman") && (slices.Contains(args, "run") || slices.Contains(args, "exec")):
		return inContainer(args)
	case among(program, "node tsx"):
		return slices.Contains(args, "--test")
	case program == "go":
		at := slices.Index(rest, "-run")
		return first == "test" && !slices.Contains(rest, "-c") && !slices.Contains(rest, "-list") && (at < 0 || at != slices.Index(rest, "^$")-1)
	case among(program, toolchains):
		return first == "test" || program == "cargo" && first == "nextest"
	case program == "zig":
		return first == "build" && slices.Contains(rest, "test")
	case among(program, packageManagers):
		return runsScript(program, args)
	case among(program, builders):
		return hasTestTarget(program, args)
	}
	return false
}

// operand is the first word that is no flag, nor a flag's value, with the words after it.
func operand(args []string) (first string, rest []string) {
	for i := 0; i < len(args); i++ {
		if among(args[i], valued) {
			i++
		} else if !strings.HasPrefix(args[i], "-") && !strings.HasPrefix(args[i], "+") {
			return args[i], args[i+1:]
		}
	}
	return "", nil
}

// isTestName takes test, tests, test:unit and test-e2e.
func isTestName(name string) bool {
	rest, found := strings.CutPrefix(name, "test")
	return found && (rest == "" || rest == "s" || strings.ContainsAny(rest[:1], ":-_ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
}

func runsScript(manager string, args []string) bool {
	if at := slices.Index(args, "-w"); manager == "npm" && at >= 0 { // Only npm's takes a value.
		args = slices.Concat(args[:at], args[min(at+2, len(args)):])
	}
	first, rest := operand(args)
	switch {
	case among(first, "run run-script run-many affected workspaces foreach recursive"):
		return runsScript(manager, rest)
	case first == "workspace" && len(rest) > 0:
		return runsScript(manager, rest[1:])
	case among(first, "exec dlx x"):
		return runsTests(append([]string{"env"}, rest...))
	}
	return isTestName(first) || first == "t" && among(manager, "npm pnpm") || manager == "nx" && strings.HasSuffix(first, ":test") ||
		runsTests(append([]string{first}, rest...))
}

func hasTestTarget(builder string, args []string) bool {
	if among(builder, "make gmake just") && slices.Contains(args, "-n") {
		return false
	}
	others := map[string]string{"make": "check", "gmake": "check", "gradle": "check", "gradlew": "check", "mvn": "verify", "mvnw": "verify", "rake": "spec"}
	for target, rest := operand(args); target != ""; target, rest = operand(rest) {
		if isTestName(target) || strings.HasSuffix(target, ":test") || target == others[builder] {
			return true
		}
	}
	return false
}

// inContainer looks for the program at each word after the image or service, since a container's flags are too many to know.
func inContainer(args []string) bool {
	const furthest = 20
	start := slices.IndexFunc(args, func(arg string) bool { return arg == "run" || arg == "exec" })
	for i := start + 2; i < min(len(args), start+furthest); i++ {
		if among(args[i], "add install which grep ls cat") {
			break
		}
		if name := shell.Program(args[i]); !among(name, "docker docker-compose podman") && runsTests(args[i:]) {
			return true
		}
	}
	return false
}
