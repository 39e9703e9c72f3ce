#include "engine/platform/child.hpp"

#include <array>
#include <cstring>

#include "engine/platform/process.hpp"
#include "engine/platform/windows/win32.hpp"

namespace hopscope {
namespace {

/// Beside this program, or on the PATH. The working folder is left out, since it may hold anyone's files.
std::wstring find_program(const std::string& name) {
  const std::wstring folders = program_path().parent_path().native() + L';' + win32::wide(environment_variable("PATH"));
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(
      SearchPathW(folders.c_str(), win32::wide(name).c_str(), L".exe", UNICODE_STRING_MAX_CHARS, path.data(), nullptr));
  return path;
}

/// For words that neither hold a quote nor end in a backslash, as no file's name does.
std::wstring command_line_of(const std::vector<std::string>& words) {
  std::wstring line;
  for (const std::string& word : words) line += L'"' + win32::wide(word) + L"\" ";
  return line;
}

Descriptor inheritable(Descriptor descriptor) {
  SetHandleInformation(win32::handle_of(descriptor.get()), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return descriptor;
}

/// With a position of its own, which this program's reads do not move.
Descriptor opened_again(const File& file, DWORD access) {
  return inheritable(win32::owning(ReOpenFile(win32::handle_of(file.descriptor()), access, win32::share_all, 0)));
}

/// How the C library of a new program learns its streams from number 0 on: a count, their flags, and their handles.
std::vector<BYTE> stream_table(const std::vector<HANDLE>& streams) {
  constexpr BYTE is_open = 1;
  const auto count = static_cast<int>(streams.size());
  std::vector<BYTE> table(sizeof count + count * (1 + sizeof(HANDLE)), is_open);
  std::memcpy(table.data(), &count, sizeof count);
  std::memcpy(&table[sizeof count + count], streams.data(), count * sizeof(HANDLE));
  return table;
}

/// It gets no other handles, though other threads may be starting programs too. Null where it did not start.
HANDLE start_with_streams(const std::vector<std::string>& words, std::vector<HANDLE> streams) {
  const std::wstring program = find_program(words.front());
  if (program.empty()) return nullptr;
  SIZE_T list_bytes = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &list_bytes);
  std::vector<std::byte> list_memory(list_bytes);
  auto* const list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list_memory.data());
  if (InitializeProcThreadAttributeList(list, 1, 0, &list_bytes) == 0) return nullptr;
  const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)> owned_list(
      list, DeleteProcThreadAttributeList);
  UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(), streams.size() * sizeof(HANDLE),
                            nullptr, nullptr);

  std::vector<BYTE> table = stream_table(streams);
  STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof start,
                                       .dwFlags = STARTF_USESTDHANDLES,
                                       .cbReserved2 = static_cast<WORD>(table.size()),
                                       .lpReserved2 = table.data(),
                                       .hStdInput = streams[0],
                                       .hStdOutput = streams[1],
                                       .hStdError = streams[2]},
                       .lpAttributeList = list};
  PROCESS_INFORMATION started{};
  std::wstring line = command_line_of(words);
  if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE,
                     CREATE_NO_WINDOW | EXTENDED_STARTUPINFO_PRESENT, nullptr, nullptr, &start.StartupInfo,
                     &started) == 0)
    return nullptr;
  CloseHandle(started.hThread);
  return started.hProcess;
}

}  // namespace

std::string Child::path_of_input(const File& input) { return win32::path_of(input.descriptor()).string(); }

Child::Child(const std::function<std::string()>& work, const Allowance& /*allowance*/, const std::string& name)
    : output_(File::temporary()) {
  const std::string result = work();
  output_->set_name(name);
  output_->write(0, result.data(), std::ssize(result));
  SetFilePointer(win32::handle_of(output_->descriptor()), 0, nullptr, FILE_BEGIN);
}

Child::Child(const std::vector<std::string>& words, const File& input, const File& errors, const File* side_output) {
  constexpr DWORD pipe_bytes = 1 << 20;
  std::array<HANDLE, 2> ends{};
  if (CreatePipe(&ends[0], &ends[1], nullptr, pipe_bytes) == 0) win32::throw_last_error("read", input.name());
  Descriptor reading_end = win32::owning(ends[0]);

  std::vector<Descriptor> streams;
  streams.push_back(opened_again(input, GENERIC_READ));
  streams.push_back(inheritable(win32::owning(ends[1])));
  streams.push_back(opened_again(errors, GENERIC_WRITE));
  if (side_output != nullptr) streams.push_back(opened_again(*side_output, GENERIC_WRITE));
  std::vector<HANDLE> handles;
  for (const Descriptor& stream : streams) handles.push_back(win32::handle_of(stream.get()));

  process_id_ = HandleToLong(start_with_streams(words, handles));
  if (process_id_ != 0) output_.emplace(std::move(reading_end), input.name());
}

bool Child::wait() {
  if (process_id_ == 0) return true;
  const Descriptor process(std::exchange(process_id_, 0));
  DWORD status = 1;
  WaitForSingleObject(win32::handle_of(process.get()), INFINITE);
  GetExitCodeProcess(win32::handle_of(process.get()), &status);
  return status == 0;
}

Child::~Child() {
  if (process_id_ != 0) TerminateProcess(win32::handle_of(process_id_), 1);
  wait();
}

}  // namespace hopscope
