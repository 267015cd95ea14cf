package studio

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/i18n"
)

const (
	minTokenLength = 16
	sessionLife    = 30 * 24 * time.Hour
)

// Token is the digest of the admin token.
type Token string

func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// ChosenToken is a token that the operator set.
func ChosenToken(secret string) (Token, error) {
	if secret = strings.TrimSpace(secret); len(secret) < minTokenLength {
		return "", fmt.Errorf("the admin token needs at least %d characters", minTokenLength)
	}
	return Token(digest(secret)), nil
}

// StoredToken returns the store's token. If it has none, or renew is set, one is
// made and its secret returned, this once.
func StoredToken(ctx context.Context, db *store.DB, renew bool) (token Token, secret string, err error) {
	secret = rand.Text()
	made, err := db.Exec(ctx, `INSERT INTO studio_token (single, digest) VALUES (1, $1)
		ON CONFLICT (single) DO UPDATE SET digest = excluded.digest WHERE $2`, digest(secret), renew)
	if made == 1 || err != nil {
		return Token(digest(secret)), secret, err
	}
	token, err = store.One(ctx, db, store.Column[Token], `SELECT digest FROM studio_token`)
	return token, "", err
}

func (t Token) matches(secret string) bool {
	return subtle.ConstantTimeCompare([]byte(t), []byte(digest(strings.TrimSpace(secret)))) == 1
}

// session is a session's key in the store. A new token ends all older sessions.
func (t Token) session(id string) string { return digest(string(t) + id) }

// cookie differs by token, since studios on one machine share their cookies.
func (t Token) cookie() string { return "lentes_" + t.session("")[:8] }

func (s *Studio) isAdmin(r *http.Request) (bool, error) {
	if secret, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
		return s.Token.matches(secret), nil
	}
	cookies := r.CookiesNamed(s.Token.cookie())
	if len(cookies) == 0 {
		return false, nil
	}
	live, err := store.One(r.Context(), s.DB, store.Column[bool],
		`SELECT expires > $2 FROM studio_sessions WHERE digest = $1`, s.Token.session(cookies[0].Value), time.Now())
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return live, err
}

func (s *Studio) signInPage(v *visit) error {
	return v.show("signin", localPath(v.FormValue("next")))
}

func (s *Studio) signIn(v *visit) error {
	if !s.Token.matches(v.PostFormValue("token")) {
		return problem{http.StatusUnauthorized, i18n.M("Este não é o token de administração.", "That is not the admin token.")}
	}
	id := rand.Text()
	if _, err := s.DB.Exec(v.Context(), `INSERT INTO studio_sessions (digest, expires) VALUES ($1, $2)`,
		s.Token.session(id), time.Now().Add(sessionLife)); err != nil {
		return err
	}
	v.setCookie(s.Token.cookie(), id, sessionLife)
	return v.goTo(localPath(v.PostFormValue("next")))
}

func (s *Studio) signOut(v *visit) error {
	for _, cookie := range v.CookiesNamed(s.Token.cookie()) {
		if _, err := s.DB.Exec(v.Context(), `DELETE FROM studio_sessions WHERE digest = $1 OR expires < $2`,
			s.Token.session(cookie.Value), time.Now()); err != nil {
			return err
		}
	}
	v.setCookie(s.Token.cookie(), "", -time.Second)
	return v.goTo("/")
}

// localPath keeps a redirect on this site.
func localPath(path string) string {
	leaves := func(r rune) bool { return r == '\\' || r <= ' ' }
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsFunc(path, leaves) {
		return "/"
	}
	return path
}
