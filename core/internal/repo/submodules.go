package repo

// Submodules lists the paths of the submodules that are checked out.
func (r *Repo) Submodules() ([]string, error) {
	index, _ := r.disk.Read(r.GitDir + "/index") // Absent until something is staged.
	listed, err := r.submodules(index)
	var paths []string
	for _, path := range listed {
		if r.disk.Lstat(r.Path(string(path) + "/.git")).Exists {
			paths = append(paths, string(path))
		}
	}
	return paths, err
}
