package config

import (
	"os"
	"testing"
)

func TestALobbyChoiceLastsUntilItsSettingChanges(t *testing.T) {
	home := FindHome(t.TempDir())
	if err := home.ChangeLobby(func(l *Lobby) { l.Name = Chosen{Value: "Zoë", InsteadOf: "ada"} }); err != nil {
		t.Fatal(err)
	}
	if name := home.LoadLobby().Name; name.Or("ada") != "Zoë" || name.Or("bo") != "bo" {
		t.Errorf("got %+v", name)
	}
	if err := os.WriteFile(home.lobbyFile(), []byte(`{"name":`), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := home.LoadLobby(); got != (Lobby{}) {
		t.Errorf("a damaged file gave %+v", got)
	}
}
