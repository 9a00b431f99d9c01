package repo

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// objectFolders is the repository's own folder and its alternates.
func (r *Repo) objectFolders() []*objects.Folder {
	if r.folders != nil {
		return r.folders
	}
	const maxAlternates = 32
	paths := []string{r.CommonDir + "/objects"}
	for i := 0; i < len(paths) && i < maxAlternates; i++ {
		r.folders = append(r.folders, objects.NewFolder(r.disk, paths[i]))
		listed, _ := r.disk.Read(paths[i] + "/info/alternates") // Most repositories have none.
		for _, line := range lines(listed) {
			if unquoted, err := strconv.Unquote(line); err == nil {
				line = unquoted
			}
			if path := disk.Abs(paths[i], line); line != "" && line[0] != '#' && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return r.folders
}

// Release closes the files held open for reading objects.
func (r *Repo) Release() {
	r.base.Args = nil // The user's hooks may change before the next call.
	for _, folder := range r.folders {
		folder.Release()
	}
}

// Has reports whether an object is on this machine.
func (r *Repo) Has(id objects.ID) bool {
	return slices.ContainsFunc(r.objectFolders(), func(f *objects.Folder) bool { return f.Has(id) })
}

// HadBefore reports whether an object was certainly on this machine before a time, by the file system's clock.
func (r *Repo) HadBefore(id objects.ID, nanoseconds int64) bool {
	return slices.ContainsFunc(r.objectFolders(), func(f *objects.Folder) bool { return f.HadBefore(id, nanoseconds) })
}

// Read implements objects.Reader. It never goes to the network.
func (r *Repo) Read(id objects.ID) (objects.Object, error) {
	var missing error
	for _, folder := range r.objectFolders() {
		object, err := folder.Read(id)
		switch {
		case err == nil || errors.Is(err, objects.ErrTooLarge):
			return object, err
		case errors.Is(err, objects.ErrNotFound):
			missing = err
		default:
			return r.askForObject(id) // Git reads formats that are not read here.
		}
	}
	return objects.Object{}, missing
}

// Fetch gets an object that a partial clone left on its remote, as `git blame` would.
func (r *Repo) Fetch(id objects.ID) (objects.Object, error) {
	names, err := r.disk.Names(r.CommonDir + "/objects/pack")
	if err != nil || !slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(name, ".promisor") }) {
		return objects.Object{}, fmt.Errorf("reading %s: %w", id, objects.ErrNotFound)
	}
	return r.askForObject(id)
}

func (r *Repo) askForObject(id objects.ID) (objects.Object, error) {
	out, err := r.gitWithInput([]byte(id.String()+"\n"), "cat-file", "--batch=%(objecttype)")
	if err != nil {
		return objects.Object{}, err
	}
	header, data, _ := strings.Cut(string(out), "\n")
	kind, err := plumbing.ParseObjectType(header)
	if err != nil {
		return objects.Object{}, fmt.Errorf("reading %s: %w", id, objects.ErrNotFound)
	}
	return objects.Object{Type: kind, Data: []byte(strings.TrimSuffix(data, "\n"))}, nil
}
