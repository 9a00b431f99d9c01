package opencode

import (
	"crypto/sha1"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/tracelet/tracelet/core/internal/disk"
	"github.com/tracelet/tracelet/core/internal/objects"
)

// projectID matches what is safe as a folder's name.
var projectID = regexp.MustCompile(`^[\w-]+$`)

// snapshots reads the git trees that OpenCode keeps for undo. Old ones are gone, and another machine's were never here.
type snapshots struct {
	disk disk.Disk
	// data is OpenCode's data folder.
	data   string
	stores map[place]*snapshotStore
}

// snapshotStore is the objects of one work tree's snapshots, and those that it borrows from the repository.
type snapshotStore struct {
	root    string
	folders []*objects.Folder
}

// file gives nil for one that is not there, which may only mean that git ignores it.
func (s *snapshots) file(at *place, tree, path string) *string {
	id, err := objects.ParseID(tree)
	if err != nil || id.IsZero() {
		return nil
	}
	store := s.stores[*at]
	if store == nil {
		store = s.find(at)
		s.stores[*at] = store
	}
	name, inside := strings.CutPrefix(path, strings.TrimSuffix(store.root, "/")+"/")
	if !inside || len(store.folders) == 0 {
		return nil
	}
	entry, err := objects.Lookup(store, id, name)
	if err != nil || entry.Mode != filemode.Regular && entry.Mode != filemode.Executable {
		return nil
	}
	content, err := objects.ReadBlob(store, entry.ID)
	if err != nil {
		return nil
	}
	return new(string(content))
}

// find looks for a store that is named after the hash of the folder, or of one above it.
func (s *snapshots) find(at *place) *snapshotStore {
	if s.data == "" || !projectID.MatchString(at.project) || !disk.IsAbs(at.dir) {
		return &snapshotStore{}
	}
	project := s.data + "/snapshot/" + at.project
	for root, below := at.dir, ""; root != below; root, below = disk.Parent(root), root {
		spelt := root
		if disk.Volume(root) != "" {
			spelt = strings.ReplaceAll(root, "/", `\`)
		}
		if folder := fmt.Sprintf("%s/%x/objects", project, sha1.Sum([]byte(spelt))); s.disk.Lstat(folder).Exists {
			return s.open(root, folder)
		}
	}
	// The oldest releases have one store for a project.
	if folder := project + "/objects"; at.root != "" && s.disk.Lstat(folder).Exists {
		return s.open(at.root, folder)
	}
	return &snapshotStore{}
}

func (s *snapshots) open(root, folder string) *snapshotStore {
	store := &snapshotStore{root, []*objects.Folder{objects.NewFolder(s.disk, folder)}}
	borrowed, _ := s.disk.Read(folder + "/info/alternates") // Older stores borrow nothing.
	for line := range strings.Lines(string(borrowed)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" {
			store.folders = append(store.folders, objects.NewFolder(s.disk, disk.Abs(folder, line)))
		}
	}
	return store
}

// Read implements objects.Reader.
func (s *snapshotStore) Read(id objects.ID) (objects.Object, error) {
	for _, folder := range s.folders {
		if object, err := folder.Read(id); err == nil {
			return object, nil
		}
	}
	return objects.Object{}, objects.ErrNotFound
}

func (s *snapshots) release() {
	for _, store := range s.stores {
		for _, folder := range store.folders {
			folder.Release()
		}
	}
}
