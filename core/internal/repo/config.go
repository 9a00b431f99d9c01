package repo

// ParseConfig has git list the entries of a text in its configuration syntax,
// as `git config -z` prints them. No include is followed.
func (r *Repo) ParseConfig(text []byte) ([]string, error) {
	out, err := r.gitWithInput(text, "config", "-z", "--no-includes", "--file", "-", "--list")
	return split(out, "\x00"), err
}

// Config lists the user's own git configuration: each entry's origin, then the entry.
func (r *Repo) Config() ([]string, error) {
	command := r.command("config", "-z", "--show-origin", "--list")
	command.Env = setEnv(command.Env, "GIT_CONFIG") // It would hide every other file from this command alone.
	out, err := r.run(command)
	return split(out, "\x00"), err
}
