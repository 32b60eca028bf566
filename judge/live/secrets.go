package live

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// The bounds on the length of a password, in characters.
const (
	MinPassword = 8
	MaxPassword = 256
)

// A cost is the parameters of argon2id.
type cost struct{ kibibytes, passes uint32 }

var (
	// chosenCost is OWASP's advice for passwords that people choose.
	chosenCost = cost{19 << 10, 2}
	// A generated password has 80 random bits, which nobody can guess at any
	// speed. Its low cost lets a roster of thousands be imported at once.
	generatedCost = cost{64, 1}
)

const hashPrefix = "$argon2id$v=19$m=%d,t=%d,p=1$"

// hashing holds a token for each hash under way, which bounds their memory and leaves cores for judging.
var hashing = make(chan struct{}, 2)

func (c cost) hashInTurn(ctx context.Context, password, salt string) (string, error) {
	release, err := acquire(ctx, hashing)
	if err != nil {
		return "", err
	}
	defer release()
	return c.hash(password, salt), nil
}

func (c cost) hash(password, salt string) string {
	key := argon2.IDKey(norm.NFC.Bytes([]byte(password)), []byte(salt), c.passes, c.kibibytes, 1, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashPrefix, c.kibibytes, c.passes) + encode([]byte(salt)) + "$" + encode(key)
}

func hashChosenPassword(ctx context.Context, password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < MinPassword || n > MaxPassword {
		return "", refuse(ErrInvalid, "a password needs %d to %d characters", MinPassword, MaxPassword)
	}
	return chosenCost.hashInTurn(ctx, password, rand.Text())
}

// passwordMatches takes equally long to fail for any account, and for one that does not exist, whose hash is "".
func passwordMatches(ctx context.Context, password, hash string) (bool, error) {
	c, salt := chosenCost, []byte(nil)
	if hash != "" {
		var rest string
		_, err := fmt.Sscanf(hash, hashPrefix+"%s", &c.kibibytes, &c.passes, &rest)
		if err != nil {
			return false, fmt.Errorf("read a password's hash: %w", err)
		}
		encoded, _, _ := strings.Cut(rest, "$")
		salt, _ = base64.RawStdEncoding.DecodeString(encoded) // a damaged salt matches nothing
	}
	computed, err := c.hashInTurn(ctx, password, string(salt))
	if err != nil || sameSecret(computed, hash) {
		return err == nil, err
	} else if c != chosenCost {
		_, err = chosenCost.hashInTurn(ctx, password, "")
	}
	return false, err
}

func generatePassword() string { return strings.ToLower(rand.Text()[:16]) }

// hashToken hashes a token or a session, which are too random to need a salt.
func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

func sameSecret(a, b string) bool {
	return subtle.ConstantTimeCompare([]byte(hashToken(a)), []byte(hashToken(b))) == 1
}
