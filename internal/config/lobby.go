package config

import (
	"encoding/json"
	"os"
	"path/filepath"

	"pawnterm/protocol"
)

// Lobby is what the user last chose on the screens. It is kept apart from
// config.toml, which is the user's to write.
type Lobby struct {
	Name  Chosen `json:"name,omitzero"`
	Time  Chosen `json:"time,omitzero"`
	Color Chosen `json:"color,omitzero"`
	Mode  string `json:"mode,omitempty"`
	Rated bool   `json:"rated,omitempty"`
	Level uint8  `json:"level,omitempty"` // the built-in opponent's
}

// Chosen is a value that stands in for a setting, until that setting is changed.
type Chosen struct {
	Value     string `json:"value"`
	InsteadOf string `json:"instead_of"`
}

// Or is whichever was chosen later, c or the setting.
func (c Chosen) Or(setting string) string {
	if c.Value != "" && c.InsteadOf == setting {
		return c.Value
	}
	return setting
}

// SetClockAndColor notes those of terms, as chosen over the settings.
func (l *Lobby) SetClockAndColor(terms protocol.Terms, settings *Config) {
	l.Time, l.Color = Chosen{terms.Time.String(), settings.Time.String()}, Chosen{terms.Color.String(), settings.Color.String()}
}

func (h Home) lobbyFile() string { return filepath.Join(h.Dir, "lobby.json") }

// LoadLobby is empty if the file is missing or damaged, which is no reason not to play.
func (h Home) LoadLobby() (l Lobby) {
	if content, err := os.ReadFile(h.lobbyFile()); err != nil || json.Unmarshal(content, &l) != nil {
		return Lobby{}
	}
	return l
}

// ChangeLobby writes only if change changes something.
func (h Home) ChangeLobby(change func(*Lobby)) error {
	before := h.LoadLobby()
	after := before
	if change(&after); after == before {
		return nil
	}
	content, err := json.Marshal(after)
	if err != nil {
		return err
	}
	return replaceFile(h.lobbyFile(), content)
}
