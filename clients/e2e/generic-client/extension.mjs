import { workspace } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/node';

export function activate() {
  const settings = workspace.getConfiguration('glspc.server');
  const server = { command: settings.get('command') };
  return new LanguageClient('generic', server, { documentSelector: settings.get('languageId') }).start();
}
