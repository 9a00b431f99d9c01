package store

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tracelet/tracelet/core/internal/disk"
)

func (s *Store) varsPath() string { return s.Dir + "/vars/" + s.Repo.Name() + ".json" }

// Vars reads the variables that label this work tree's next tasklets.
func (s *Store) Vars() (map[string]string, error) {
	values, _, err := s.readVars()
	return values, err
}

func (s *Store) readVars() (values map[string]string, data []byte, err error) {
	if data, err = s.readOptional(s.varsPath()); len(data) > 0 {
		if err = json.Unmarshal(data, &values); err != nil {
			err = fmt.Errorf("%s is damaged, so mend or delete it: %w", s.varsPath(), err)
		}
	}
	if values == nil {
		values = map[string]string{}
	}
	return values, data, err
}

// EditVars changes them. It calls edit again if another process got there first.
func (s *Store) EditVars(edit func(map[string]string)) (map[string]string, error) {
	if err := s.Create(); err != nil {
		return nil, err
	}
	for {
		values, old, err := s.readVars()
		if err != nil {
			return nil, err
		}
		edit(values)
		data, err := json.Marshal(values)
		if err == nil {
			err = s.Disk.Swap(s.system, s.varsPath(), old, append(data, '\n'))
		}
		if !errors.Is(err, disk.ErrChanged) {
			return values, err
		}
	}
}
