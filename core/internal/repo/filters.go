package repo

import (
	"bytes"
	"path"
	"slices"

	"github.com/tracelet/tracelet/core/host"
)

// knownFilter is whether a path is sealed, for as long as the files of attributes above it look the same.
type knownFilter struct {
	stamp  []host.Info
	sealed bool
}

// IsSealed is Sealed for one path. It starts no process unless one of the repository's own files of attributes names a filter.
func (r *Repo) IsSealed(name string) (bool, error) {
	const maxKnown = 4096
	files := []string{r.CommonDir + "/info/attributes"}
	for folder := name; folder != "."; {
		folder = path.Dir(folder)
		files = append(files, r.Path(path.Join(folder, ".gitattributes")))
	}
	stamp := r.disk.LstatAll(files)
	if known, ok := r.filters[name]; ok && slices.Equal(known.stamp, stamp) {
		return known.sealed, nil
	}
	known := knownFilter{stamp: stamp}
	for i, file := range files {
		if stamp[i].Exists && r.namesFilter(file) {
			sealed, err := r.Sealed([]string{name})
			if err != nil {
				return false, err
			}
			known.sealed = len(sealed) > 0
			break
		}
	}
	if r.filters == nil || len(r.filters) == maxKnown {
		r.filters = map[string]knownFilter{}
	}
	r.filters[name] = known
	return known.sealed, nil
}

func (r *Repo) namesFilter(attributes string) bool {
	data, _ := r.disk.Read(attributes) // Nor could git read it.
	return slices.ContainsFunc(bytes.Fields(data), func(word []byte) bool {
		filter, ok := bytes.CutPrefix(word, []byte("filter="))
		return ok && !slices.Contains(openFilters, string(filter))
	})
}
