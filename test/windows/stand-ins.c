// What a Windows machine has and Wine lacks. As a program, it goes by the name that it was started under.
#include <winsock2.h>
#include <windows.h>
#include <tlhelp32.h>
#include <ntsecapi.h>
#include <direct.h>
#include <stdio.h>

static SOCKET bridge;

static void send_frame(char kind, const void *data, DWORD size) {
  send(bridge, &kind, 1, 0);
  send(bridge, (char *)&size, 4, 0);
  send(bridge, data, size, 0);
}

static void send_text(char kind, const wchar_t *text) { send_frame(kind, text, wcslen(text) * 2); }

static DWORD WINAPI send_input(void *unused) {
  static char buffer[65536];
  DWORD size;
  while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), buffer, sizeof buffer, &size, NULL) && size) send_frame('i', buffer, size);
  send_frame('z', "", 0);
  return 0;
}

// Hands the call to the git of the machine below, through git-bridge.mjs.
static int git(int count, wchar_t **args) {
  WSADATA sockets;
  WSAStartup(0x202, &sockets);
  struct sockaddr_in address = {AF_INET, htons(PORT), {{{127, 0, 0, 1}}}};
  bridge = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(bridge, IPPROTO_TCP, TCP_NODELAY, "\1\0\0", 4);
  if (connect(bridge, (struct sockaddr *)&address, sizeof address)) return 128;
  send_text('k', L"" KEY);
  for (int at = 1; at < count; at++) send_text('a', args[at]);
  for (wchar_t *entry = GetEnvironmentStringsW(); *entry; entry += wcslen(entry) + 1) send_text('v', entry);
  send_text('d', _wgetcwd(NULL, 0));
  CreateThread(NULL, 0, send_input, NULL, 0, NULL);
  for (;;) {
    char kind;
    DWORD size, written;
    if (recv(bridge, &kind, 1, MSG_WAITALL) != 1 || recv(bridge, (char *)&size, 4, MSG_WAITALL) != 4) ExitProcess(128);
    unsigned char *data = malloc(size);
    recv(bridge, (char *)data, size, MSG_WAITALL);
    if (kind == 'x') TerminateProcess(GetCurrentProcess(), data[0]);
    WriteFile(GetStdHandle(kind == 'o' ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE), data, size, &written, NULL);
    free(data);
  }
}

static ULONGLONG created(DWORD pid) {
  FILETIME times[4] = {0};
  GetProcessTimes(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid), times, times + 1, times + 2, times + 3);
  return *(ULONGLONG *)times;
}

// `taskkill /pid N /T /F`. Wine's own has no /T.
static int end_tree(DWORD pid) {
  PROCESSENTRY32 one = {sizeof one};
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  ULONGLONG since = created(pid);
  if (!TerminateProcess(OpenProcess(PROCESS_TERMINATE, 0, pid), 1)) return 128;
  for (BOOL more = Process32First(all, &one); more; more = Process32Next(all, &one))
    if (one.th32ParentProcessID == pid && created(one.th32ProcessID) >= since) end_tree(one.th32ProcessID);
  return 0;
}

// What PowerShell prints for the query in src/adapters/process/windows.ts.
static int list_processes(void) {
  PROCESSENTRY32 one = {sizeof one};
  HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  for (BOOL more = Process32First(all, &one); more; more = Process32Next(all, &one)) {
    ULONGLONG time = created(one.th32ProcessID);
    SYSTEMTIME t;
    FileTimeToSystemTime((FILETIME *)&time, &t);
    printf("%lu %lu %04d-%02d-%02dT%02d:%02d:%02d.%03d0000+00:00\n", one.th32ProcessID, one.th32ParentProcessID, t.wYear,
           t.wMonth, t.wDay, t.wHour, t.wMinute, t.wSecond, t.wMilliseconds);
  }
  return 0;
}

// All that vitest's bundler needs of bcryptprimitives.dll.
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }

int wmain(int count, wchar_t **args) {
  wchar_t file[MAX_PATH];
  GetModuleFileNameW(NULL, file, MAX_PATH);
  if (wcsstr(file, L"\\taskkill.")) return end_tree(_wtoi(args[2]));
  return wcsstr(file, L"\\powershell.") ? list_processes() : git(count, args);
}
