//! `docmoat mcp`: the Model Context Protocol on standard input and output.

mod calls;
mod listing;
mod roots;
mod schemas;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;

use docmoat_supervisor::internal::Result;
use docmoat_supervisor::{ErrorCode, Settings};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::roots::Roots;
use self::tools::Tools;
use crate::caps::LONGEST_MCP_LINE_BYTES;
use crate::service;

pub fn serve(roots: &[PathBuf], settings: Settings) -> Result {
    let roots = Arc::new(Roots::open(roots)?);
    service::run(settings, async |reader, audit, signals| {
        reader.check().await?;
        let lines = AsyncRwTransport::new_server(service::stdin()?, tokio::io::stdout());
        let session = async {
            match (Tools { reader, audit, roots }).serve(lines.with_max_line_length(LONGEST_MCP_LINE_BYTES)).await {
                Ok(session) => drop(session.waiting().await),
                Err(ServerInitializeError::ConnectionClosed(_)) => {}
                Err(_) => {
                    return Err(ErrorCode::BadRequest
                        .error("The client did not open an MCP session.", "Start this command from an MCP client."));
                }
            }
            Ok(())
        };
        tokio::select! { outcome = session => outcome, () = signals.next() => Ok(()) }
    })
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("docmoat", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(schemas::describe()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let call = self.call(&request.name, request.arguments.unwrap_or_default());
        match context.ct.run_until_cancelled(call).await {
            Some(Some(Ok(content))) => Ok(CallToolResult::success(content).into()),
            Some(Some(Err(error))) => Ok(CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into()),
            Some(None) => Err(ErrorData::invalid_params("There is no such tool.", None)),
            None => Err(ErrorData::internal_error("The call was cancelled.", None)),
        }
    }
}
