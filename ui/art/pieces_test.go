package art

import (
	"fmt"
	"testing"
)

func TestEveryPieceFitsItsSquareAndIsUnlikeTheOthers(t *testing.T) {
	for rows := MinRows; rows <= 25; rows++ {
		seen := map[string]bool{}
		for index := range 6 {
			sprite := Piece(index, rows)
			if len(sprite) != 2*rows || seen[fmt.Sprint(sprite)] {
				t.Fatalf("piece %d at %d rows is %d high, or a repeat", index, rows, len(sprite))
			}
			seen[fmt.Sprint(sprite)] = true
			for y, row := range sprite {
				if len(row) != sprite.Width() || len(row) != 2*rows+1 && len(row) != 4*rows+2 {
					t.Fatalf("piece %d at %d rows: row %d is %d wide", index, rows, y, len(row))
				}
				for x := range row {
					if symmetric := index != 1 && index != 2; symmetric && row[x] != row[len(row)-1-x] {
						t.Fatalf("piece %d at %d rows leans in row %d", index, rows, y)
					}
				}
			}
		}
	}
}

func TestDigitsShareAWidthSoThatAClockStandsStill(t *testing.T) {
	for _, font := range []Font{Medium, Large} {
		for _, digit := range "123456789" {
			if font.Width(string(digit)) != font.Width("0") {
				t.Errorf("font %d: %c", font, digit)
			}
		}
	}
}
