package story

import (
	"strings"
	"testing"

	"github.com/tracelet/tracelet/core/internal/api"
)

func TestRunners(t *testing.T) {
	for want, lines := range map[bool]string{
		true: `pnpm --filter api test; pnpm -r run test:unit; pnpm -w test; npm -w api test; npm --prefix web run test; npm t
			yarn workspace api test; yarn jest; pnpm exec vitest run; npx -y vitest@3; bunx turbo run test --filter=api; bun test
			nx run-many -t test; nx run api:test; python -u manage.py test; ./manage.py test shop; python3.12 -W error -m pytest -n 4
			uv run --with rich pytest; poetry run python -m unittest; coverage run -m pytest; bundle exec rspec; php artisan test
			make check; make -C lib -j4 lint test; ./gradlew :app:test; mvn -q clean verify; cargo +nightly test; go -C core test
			bash -lc 'npm test'; /bin/zsh -c "cd web && npm test"; timeout 60 sh -ec 'go test'; env -u CI A=b go test; npm.cmd test
			docker compose run --rm web pytest; mise x -- go test; mise run test:ci; node --import tsx --test; zig build test`,
		false: `npm install test; pnpm add -D vitest; pnpm --filter test build; npm run check; cargo check; make -n test; make -C test
			gradle build -x test; mvn verify -DskipTests; python manage.py migrate; python test.py; uv add pytest; go test -run '^$'
			uv run --with pytest python a.py; bash -c 'echo npm test'; echo bash -c pytest; docker exec web pip install pytest
			which pytest; env; timeout; mise x; yarn workspace; npm -w; npx; make testify; pytest --version`,
	} {
		for _, line := range strings.FieldsFunc(lines, func(r rune) bool { return r == ';' || r == '\n' }) {
			if got := len(testRun(line).tests) > 0; got != want {
				t.Errorf("%s: got %v", line, got)
			}
		}
	}
}

func TestLaterTurnsCountUntilTheNextEdit(t *testing.T) {
	turn := func(tasklet, command string, code int) api.Turn {
		return api.Turn{Tasklet: tasklet, Changed: tasklet != "", Prompt: api.Prompt{Commands: []api.Command{{Text: command, ExitCode: &code}}}}
	}
	passed, failed, undone := turn("a", "pytest", 0), turn("", "pytest", 1), turn("a", "pytest", 0)
	undone.Undone = true
	for i, c := range []struct {
		turns []api.Turn
		want  string
	}{
		{[]api.Turn{passed, turn("", "ls", 0), failed}, "Failed after the last edit, in a later turn"},
		{[]api.Turn{turn("a", "ls", 0), failed, turn("", "pytest", 0)}, "Passed after the last edit, in a later turn"},
		{[]api.Turn{passed, turn("b", "pytest", 1), failed}, "Passed after the last edit"},
		{[]api.Turn{passed, {Prompt: api.Prompt{Forgotten: true}}, failed}, "Passed after the last edit"},
		{[]api.Turn{undone, failed}, "Passed after the last edit"},
	} {
		if got := Tests([]api.Prompt{c.turns[0].Prompt}, After(c.turns, "a")); got.Text != c.want {
			t.Errorf("case %d: got %q", i, got.Text)
		}
	}
}
