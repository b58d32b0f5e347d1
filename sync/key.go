package sync

import (
	"context"
	"slices"

	"github.com/dipper/dipper/internal/base/fault"
	"github.com/dipper/dipper/internal/project"
	"github.com/dipper/dipper/internal/store/remote"
	"github.com/dipper/dipper/memory"
)

// A Key opens an encrypted remote.
type Key struct {
	// Key is an age identity: one line that starts with AGE-SECRET-KEY-1.
	Key string `json:"key"`
}

// ShowKey returns the key of this machine's remote.
func ShowKey(_ context.Context, m *memory.Memory, _ struct{}) (Key, error) {
	r, err := project.ConnectedRemote(m)
	switch {
	case err != nil:
		return Key{}, err
	case !r.Encrypted:
		return Key{}, fault.Usage(fault.CodeNotEncrypted, "%s is not encrypted, so it has no key", r.URL).
			WithHint("make an encrypted remote with `dipper connect NEW --create --encrypt`")
	case r.Key == "":
		return Key{}, r.KeyMissing()
	}
	if _, err := remote.ParseKey(string(r.Key)); err != nil {
		return Key{}, err
	}
	return Key{Key: string(r.Key)}, nil
}

// A keyring settles the key of one request to connect.
type keyring struct {
	m *memory.Memory
	// given is the user's own key. One from the environment is used and never kept.
	given     remote.Key
	transient bool
	// made is true once a key has been kept that nobody has seen yet.
	made bool
}

func newKeyring(m *memory.Memory, req ConnectRequest) (k *keyring, err error) {
	k = &keyring{m: m}
	switch {
	case req.Key != nil:
		k.given, err = remote.ParseKey(*req.Key)
	case m.Sync.Key != "":
		k.given, err = remote.ParseKey(m.Sync.Key)
		k.transient = true
	}
	return k, err
}

func (k *keyring) encryption(wanted bool) remote.Encryption {
	kept := func(url string) remote.Key { return project.KeptKey(k.m, url) }
	return remote.Encryption{Wanted: wanted, Given: k.given, Kept: kept, Keep: k.keep}
}

func (k *keyring) keep(url string, key remote.Key) error {
	if k.transient {
		return nil
	}
	file := project.KeysFile(k.m, url)
	keys := file.Recall()
	k.made = k.given == "" && !slices.Contains(keys, key)
	older := slices.DeleteFunc(keys, func(old remote.Key) bool { return old == key })
	return file.Write(append([]remote.Key{key}, older...))
}
