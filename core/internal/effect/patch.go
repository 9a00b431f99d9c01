package effect

import (
	"cmp"
	"slices"

	"github.com/tracelet/tracelet/core/internal/api"
	"github.com/tracelet/tracelet/core/internal/catalog"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// Patch writes a tasklet's changes, and no one else's, for git apply.
func Patch(c *catalog.Catalog, params api.ShowParams) (api.Patch, error) {
	entry, err := c.Resolve(params.ID)
	if err != nil {
		return api.Patch{}, err
	}
	files, err := Exact(c, entry)
	if err != nil {
		return api.Patch{}, err
	}
	// Each round names a file once.
	var rounds [][]objects.Delta
	for _, file := range files {
		steps, err := compose(c, file)
		if err != nil {
			return api.Patch{}, err
		}
		for i, step := range steps {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			if i == 0 && file.From != "" {
				rounds[i], step.Before = append(rounds[i], objects.Delta{Path: file.From, Before: step.Before}), objects.Entry{}
			}
			rounds[i] = append(rounds[i], objects.Delta{Path: file.Path, Before: step.Before, After: step.After})
		}
	}
	patch := api.Patch{Content: []byte{}, Warnings: c.Warnings}
	for _, deltas := range rounds {
		before, after, err := c.Store.Trees(deltas)
		part, gitErr := c.Store.Repo.Patch(c.Store.ObjectsDir(), before, after)
		if err = cmp.Or(err, gitErr); err != nil {
			return api.Patch{}, err
		}
		patch.Content = append(patch.Content, part...)
	}
	return patch, nil
}

// compose makes one step of a file's several: from the last version without the tasklet's changes, to that version.
// Where what came in between overlaps them, they stay apart.
func compose(c *catalog.Catalog, file File) ([]Step, error) {
	if len(file.Steps) == 1 {
		return file.Steps, nil
	}
	text, err := objects.ReadBlob(c.Store, file.After().ID)
	undone := Undone{Text: text}
	for _, step := range slices.Backward(file.Steps) {
		before, after, readErr := step.Read(c.Store)
		if err = cmp.Or(err, readErr); err == nil {
			undone, err = Undo(c.Store, file.Path, before, after, undone.Text, Nobody)
		}
		if err != nil || undone.Conflict {
			c.Warn("someone else changed the tasklet's lines in " + file.Path + " while it worked, so the file is in the patch more than once")
			return file.Steps, err
		}
	}
	whole := Step{After: file.After()}
	if file.Before().Exists() || len(undone.Text) > 0 {
		whole.Before.Mode = cmp.Or(file.Before().Mode, file.Steps[0].After.Mode)
		whole.Before.ID, err = c.Store.Write(objects.Blob(undone.Text))
	}
	return []Step{whole}, err
}
