import base64
import json
import random
import string

import pytest

from fuzzydesk.extract.credentials import name_hint, secret_kind
from tests.extract.test_private_keys import PASTED

RANDOM = random.Random(2)


def token(size, letters=string.ascii_letters + string.digits):
    return "".join(RANDOM.choices(letters, k=size))


def codes(count, *sizes, letters=string.digits, joint="-"):
    return [joint.join(token(size, letters) for size in sizes) for _ in range(count)]


def table(header, row, count=3):
    return "\n".join([header, *(row.format(f"{token(9)}7!") for _ in range(count))]).strip("\n")


def pretty(**fields):
    return json.dumps(fields, indent=2)


HEX, UPPER, LOWER = "0123456789abcdef", string.ascii_uppercase + "234567", "abcdefghjk23456789"
PW, KEY, OTP = token(10) + "4$", token(40), token(32, UPPER)
KEY_ID = "AK" + "IA" + token(16, UPPER)
BASE64 = base64.b64encode(RANDOM.randbytes(32)).decode()
PEM = "-----BEGIN PRIVATE" + f" KEY-----\n{token(64)}\n{token(64)}\n-----END PRIVATE" + " KEY-----"
URL, USER = "https://bank.test/login", "kat@mail.test"
ENV = f"# Production\nNODE_ENV=production\nPORT=8080\nDB_PASSWORD={PW}\n"
STATE = pretty(version=4, terraform_version="1.7.0", serial=3, lineage=token(8), resources=[])
SEED = "ripple lunar oak timber velvet canyon orbit ladder mimic sugar harvest pigeon"
GOOGLE = codes(10, 4, 4, joint=" ")
PROSE = "We met on Tuesday and talked about the move, the garden and what is left to do.\n"

EXPORTS = {
    "Chrome Passwords.csv": table("name,url,username,password,note", f"bank,{URL},{USER},{{}},"),
    "firefox.csv": table('"url","username","password","httpRealm"', f'"{URL}","kat","{{}}",'),
    "safari.csv": table("Title,URL,Username,Password,Notes,OTPAuth", f"Bank,{URL},kat,{{}},,", 1),
    "bitwarden.csv": table(
        "folder,favorite,type,name,notes,fields,reprompt,login_uri,login_username,login_password",
        f',,login,Bank,"two\nlines",,0,{URL},kat,{{}}',
    ),
    "roboform.csv": table("Name,Url,MatchUrl,Login,Pwd,Note", f"Bank,{URL},{URL},kat,{{}},"),
    "excel.csv": table("sep=;\nKonto;Benutzername;Kennwort", "Bank;kat;{}"),
    "french.csv": table("Mes comptes\nSite;Identifiant;Mot de passe", "Banque;kat;{}"),
    "russian.csv": table("Сайт,Логин,Пароль", "Банк,kat,{}"),
    "japanese.tsv": table("サイト\tユーザー名\tパスワード", "銀行\tkat\t{}"),
    "weak.csv": "SITE,USER,PASSWORD\nbank,kat,sunshine\nshop,kat,correct horse battery",
    "house.xlsx": "Budget\nRent\t925\n\n" + table("Web\nSite\tUser\tPassword", "Bank\tkat\t{}"),
    "piped.md": table("Mine\n| Site | User | Password |\n|---|---|---|", "| Bank | kat | {} |"),
    "aligned.txt": table("Site      User    Password", "My bank   kat     {}"),
    "printed.pdf": table("Site Username Password", "Bank kat {}"),
    "keeper.csv": table("", f'"Money","Bank","kat","{{}}","{URL}","",""'),
    "enpass.csv": table("", '"Bank","Username","kat","*Password","{}"'),
    "lazy.csv": f"name,url,username,password\nbank,{URL},kat,MyPassword!",
    "login.txt": f"Title: Bank\nUsername: kat\nPassword: {PW}\nWebsite: {URL}",
    "bare.csv": table("", f"bank.test,{USER},{{}}"),
    "passwords.txt": table("", "bank - {}"),
    "bitwarden.json": pretty(encrypted=False, folders=[], items=[{"name": "Bank"}]),
    "dashlane.json": pretty(AUTHENTIFIANT=[{"domain": "bank.test", "password": "sunshine"}]),
    "keeper.json": pretty(records=[{"title": "Bank", "login": "kat", "password": PW}]),
    "enpass.json": pretty(items=[{"fields": [{"type": "password", "uid": 1, "value": PW}]}]),
    "export.data": pretty(loginFields=[{"value": PW, "designation": "password"}]),
    "data.1pif": json.dumps({"uuid": "1", "typeName": "webforms.WebForm", "secureContents": {}}),
    "data.json": pretty(vaults={"a": {"items": [{"itemId": "b", "content": {"password": PW}}]}}),
    "logins.json": pretty(logins=[{"encryptedUsername": KEY, "encryptedPassword": KEY}]),
    "quote.json": f'[{{"name": "Bank", "note": "a "b"\nc", "password": "a"{PW}"}}]',
    "aegis.json": pretty(db={"entries": [{"type": "totp", "info": {"secret": OTP}}]}),
    "otp.txt": f"otpauth://totp/Bank:kat?secret={OTP}&issuer=Bank\n" * 2,
    "named otp.txt": f"My old bank\notpauth://totp/Bank:kat?secret={OTP}\n" * 3,
    "keepass.xml": f"KeePass\nNotes\nPassword\nTrue\n{PW}\nTitle\nBank\nURL\n{URL}\nUserName\nkat",
    "kaspersky.txt": table(
        "Websites\n", f"Website name: Bank\nWebsite URL: {URL}\nLogin: kat\nPassword: {{}}\n---"
    ),
    "mine.docx": table("", "My bank\nUsername: kat\nPassword: {}\n", 2),
}
KEY_FILES = {
    "kat_accessKeys.csv": f"\ufeffAccess key ID,Secret access key\n{KEY_ID},{KEY}",
    "rootkey.csv": f"AWSAccessKeyId={KEY_ID}\nAWSSecretKey={KEY}",
    "credentials": f"[default]\naws_access_key_id = {KEY_ID}\naws_secret_access_key = {KEY}",
    "aws.txt": f"[default]\naws_access_key_id = {KEY_ID}\naws_secret_access_key = {KEY}",
    "project-1a2b.json": pretty(private_key_id=KEY, private_key=PEM, client_email=USER),
    "azure.json": pretty(appId=token(32, HEX), password=KEY, tenant=token(32, HEX)),
    "config": f"apiVersion: v1\nkind: Config\nusers:\n- name: kat\n  user:\n    token: {KEY}",
    "cluster.txt": f"kind: Config\nusers:\n- name: kat\n  user:\n    token: {KEY}",
    "storage.json": json.dumps([{"keyName": "key1", "value": BASE64}]),
    "_netrc": f"machine bank.test\n  login kat\n  password {PW}",
    "netrc": f"machine bank.test login kat password {PW}",
    "git-credentials": f"https://kat:{KEY}@git.test",
    "pgpass.conf": f"db.test:5432:*:kat:{PW}",
    "npmrc": f"@acme:registry=https://npm.test/\n//npm.test/:_authToken={KEY}",
    "config.json": pretty(auths={"registry.test": {"auth": BASE64}}),
    "rclone.conf": f"[box]\ntype = sftp\nuser = kat\npass = {KEY}",
    "drive.conf": f'[drive]\ntype = drive\ntoken = {{"access_token":"{KEY}","expiry":"2024"}}',
    "prod.env": ENV,
    "env.production": "HOST=db\nDB_PASSWORD=sunshine",
    "deploy.txt": ENV,
    "vars.sh": f"export REGION=eu\nexport MAPS_API_KEY='{KEY}'",
    "url.env": f"DATABASE_URL=postgres://kat:{PW}@db/shop",
    "terraform.tfstate": STATE,
    "terraform.tfstate.backup": STATE[:80],
    "prod.tfvars": f'region = "eu"\ntags = {{\n  team = "web"\n}}\ndb_password = "{PW}"',
    "master.key": token(32, HEX),
    "privatekey": BASE64,
    "token.txt": token(40, HEX),
    "new 1.txt": "gh" + "p_" + token(36),
    "server.pem": PEM,
}
RECOVERY = {
    "google.txt": "SAVE YOUR BACKUP CODES\nKeep them somewhere safe.\n\n"
    + "\n".join(f"{n + 1}. {GOOGLE[n]}\t\t{n + 6}. {GOOGLE[n + 5]}" for n in range(5))
    + f"\n\n({USER})\n* You can only use each backup code once.",
    "github-recovery-codes.txt": "\n".join(codes(8, 5, 5, letters=HEX)),
    "download.txt": "\n".join(codes(16, 5, 5, letters=HEX)),
    "discord.txt": "These are your Discord backup codes. Keep them safe!\n\n* "
    + "\n* ".join(codes(10, 4, 4, letters=LOWER)),
    "dropbox.pdf": "Your backup codes\n" + " ".join(codes(10, 8, letters=LOWER)),
    "konto.txt": "Wiederherstellungscodes: " + ", ".join(codes(6, 10)),
    "microsoft.pdf": "Recovery code\nYour new code is " + codes(1, *[5] * 5, letters=UPPER)[0],
    "drive.txt": "BitLocker Drive Encryption recovery key\n\nRecovery Key:\n\n\t"
    + codes(1, *[6] * 8)[0],
    "kit.pdf": "1Password Emergency Kit\nSECRET KEY\nA3-"
    + codes(1, 6, 6, 5, 5, 5, 5, letters=UPPER)[0],
    "spaced.txt": "Backup codes\n" + "\n".join(codes(10, 4, 4, 4, letters=LOWER, joint=" ")),
    "account.json": pretty(recovery_codes=codes(8, 5, 5, letters=HEX)),
    "coins.txt": f"Wallet seed phrase:\n{SEED}",
    "seed.txt": "\n".join(f"{n}. {word}" for n, word in enumerate(SEED.split(), 1)),
}
# The name or the labels leave no doubt, so the values need not look random.
PLAIN_VALUES = {
    "plain_accessKeys.csv": "Access key ID,Secret access key\nAKIA1,zebrafinch\n",
    "accounts.json": '[{"name": "Bank", "username": "anna", "password": "zebrafinch"}]',
    "small.tfstate": '{"outputs": {"x": {"value": "zebrafinch"}}}',
    "backup_codes.txt": "1. zebrafinch\n2. a1b2-c3d4\n",
    "secours.txt": "Codes de secours\n1. 4821 9934\n2. 1234 5671\n3. 9812 1123\n",
}
SECRET = EXPORTS | KEY_FILES | RECOVERY | PLAIN_VALUES

SEARCHABLE = {
    "jobs.txt": "To do\n- print the backup codes\n0171 2345\n0208 9876\n0161 4321\n0131 7654\n",
    "Forgot password letter.txt": "Dear bank, about case zq7hbkbcppn\n",
    "note.txt": f"{PROSE}The wifi password is {PW}, says Tom.",
    "hotel.txt": f"Hotel: Seaview\nCheck-in: 3 pm\nWifi password: {PW}",
    "call.txt": f"Meeting ID: 123 456 789\nPassword: {PW}",
    "welcome.eml": f"Welcome\n{USER}\n\n{PROSE}Username: kat\nPassword: {PW}\nRegards",
    "How to reset your password.txt": "Open Settings.\nChoose Password, then Reset.\nSign in.",
    "password policy.txt": "Minimum length: 12\nPassword: required\nUse 2FA\nBad: Summer2024!",
    "password note.txt": f"Changed the bank password to {PW} today",
    "recovery codes.md": f"Recovery codes\n{PROSE}They look like XXXXX-XXXXX or 1234 5678.",
    "handbook.pdf": "Backup codes\n" + PROSE * 50 + "\n".join(GOOGLE),
    "wallet.txt": "Never share the seed phrase of your wallet with anyone who calls you about it.",
    "settings.py": f'SECRET_KEY = "{KEY}"',
    "deploy.sh": f"#!/bin/sh\nTOKEN={KEY}\ncurl -H x host\nrm -r build",
    "README.md": f"Setup\nPut this in your env file:\n{ENV}",
    "guide.md": f"Import\n{PROSE}name,url,username,password\nbank,{URL},kat,{PW}\n{PROSE * 3}",
    "env.example": "DB_PASSWORD=postgres\nAPI_KEY=your-api-key-here\nSECRET=",
    "blank.env": "DB_PASSWORD=<password>\nAPI_KEY=${API_KEY}\nTOKEN=changeme\nPORT=80",
    "plain.tfvars": 'region = "eu-west-1"\nkey_name = "deploy2"',
    "compose.yml": "services:\n  db:\n    environment:\n      POSTGRES_PASSWORD: example",
    "wg0.conf": f"[Interface]\nPrivateKey = {BASE64}\nAddress = 10.0.0.2/32",
    "pasted.txt": f"{PEM}\nThat was the key of the old server.",
    "schema.json": pretty(properties={"password": {"type": "string", "minLength": 8}}),
    "api.json": pretty(openapi="3.0.0", example={"username": USER, "password": PW}),
    "api.yaml": f"openapi: 3.0.0\nexample:\n  password: {PW}",
    "de.json": pretty(username="Benutzername", password="Passwort", newPassword="Mind. 8 Zeichen"),
    "sw.json": pretty(username="Jina", password="Nenosiri", token="Tokeni"),
    "de.properties": "login.user=Benutzer\nlogin.password=Passwort",
    "strings.csv": "key,en,de\nusername,Username,Benutzer\npassword,Password,Passwort\nok,Fine,Gut",
    "package-lock.json": pretty(lockfileVersion=3, packages={"js-token": {"integrity": KEY}}),
    "package.json": pretty(dependencies={"jsonwebtoken": "^9.0.0-beta.1", "password": "1.2.x"}),
    "page.json": pretty(items=["first"], nextPageToken=KEY),
    "audit.csv": "user,password_last_changed\nkat,2024-03-01\ntom,2023-01-09",
    "status.csv": "user,password\n" + "kat,rotated\ntom,pending\n" * 3,
    "header.csv": "name,url,username,password",
    "guests.csv": table("Name,Passport,Email", f"Kat,{{}},{USER}"),
    "marks.csv": "Name,Score,Pass\nKat,81,passed\nTom,12,failed",
    "statement.csv": table("Date,Payee,Reference,Amount", "2024-03-01,1Password,{},3.99"),
    "orders.csv": table("", f"2024-03-01,Shop,kat,AB-12345678,{URL},,"),
    "vouchers.txt": "Voucher codes\n" + "\n".join(codes(10, 4, 4, letters=UPPER)),
    "tracking.txt": "\n".join(codes(10, 18, letters=UPPER)),
    "kit.txt": "Emergency kit\ntorch\n" + "\n".join(codes(5, 4, 3, 4, joint=" ")),
    "codes howto.txt": "Recovery codes, for example:\n" + "\n".join(GOOGLE),
    "rules.txt": "Password: twelve letters\nAdmin password: more letters\nWifi password: ask Tom",
    "passwords todo.txt": "change bank\nturn on 2FA for Office365\nask Tom",
    "flights.csv": "Name,Boarding pass,Seat\nKat,ab12345x,3A",
    "videos.csv": f"1,Video,kat,{KEY[:11]},https://tube.test/{KEY[:11]},3:20",
    "results": "PASS: check-linker-2\nPASS: check-assembler-64",
    "answers.key": "1. The heron\n2. Because it rained",
    "image.sha256": token(64, HEX),
    "revision.txt": token(40, HEX),
    "publickey": BASE64,
    "empty.txt": "",
}


@pytest.mark.parametrize("name", SECRET)
def test_a_file_of_secrets_is_recognised(name):
    assert secret_kind(name, SECRET[name])


@pytest.mark.parametrize("name", SEARCHABLE)
def test_other_files_stay_searchable(name):
    assert secret_kind(name, SEARCHABLE[name]) == ""


@pytest.mark.parametrize("name", PASTED)
def test_a_note_with_a_pasted_key_stays_searchable(name):
    assert secret_kind(name, PASTED[name]) == ""


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Chrome Passwords.csv", "passwords"),
        ("kat_accessKeys.csv", "access keys"),
        ("google.txt", "recovery codes"),
    ],
)
def test_the_kind_is_named(name, kind):
    assert secret_kind(name, SECRET[name]) == kind


def test_a_text_may_be_cut_anywhere():
    for name, text in (SECRET | SEARCHABLE).items():
        for end in range(min(len(text), 200)):
            secret_kind(name, text[:end])


def test_names_with_the_same_hint_and_extension_get_the_same_verdict():
    for names in (["a.txt", "Scan 12.txt"], ["token.txt", "my key.txt"], ["a.env", "prod.env"]):
        assert len(set(map(name_hint, names))) == 1
        for text in (SECRET | SEARCHABLE).values():
            assert len({secret_kind(name, text) for name in names}) == 1


@pytest.mark.parametrize("name", ["letter.docx", "environment.txt", "keyboard.pdf", "passport.jpg"])
def test_most_names_give_no_hint(name):
    assert name_hint(name) == ""
